package io.flotilla.chaos.report;

import static io.flotilla.chaos.history.Script.afterFault;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.chaos.checker.Checker;
import io.flotilla.chaos.history.Acks;
import io.flotilla.chaos.history.ClientChoice;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Header;
import io.flotilla.chaos.history.Script;
import io.flotilla.chaos.history.Workload;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;

class ReportTest {
  @TempDir Path folder;

  @Test
  void thePageGivesTheVerdictAndEachWitnessAndNeedsNoOtherFile() throws IOException {
    String page = page(afterFault(Acks.ALL).acked(101, 1).endWith(100));

    assertThat(page)
        .contains("<h1>invalid</h1>", "unseen write", "2 ms after kill on node 2")
        .contains("Process 0 sent value 101 to key 0 and got offset 1")
        .doesNotContain("src=", "href=", "url(", "@import", "<script");
    assertThat(folder.resolve("out/history.edn")).content().startsWith("{:index 0, ");
  }

  @Test
  void textFromTheHistoryStaysText() throws IOException {
    String markup = "<b onclick=\"x\">";
    Script script =
        new Script(new Header(Workload.APPEND, ClientChoice.BOTH, markup, 7, Acks.ALL, 3, 1, 1000))
            .fault(1, markup);
    script.then(
        new Event.FaultStart(2, "kill", List.of()), new Event.FaultEffect(2, false, markup));

    String page = page(script.then(new Event.NodeDied(1, markup), new Event.Aborted(markup)));

    assertThat(page).contains("&lt;b onclick").doesNotContain("<b ", "\"x\"");
  }

  @Test
  void aFaultIsLabelledAndShadedWhereItHappened() throws Exception {
    Script script = new Script(Acks.ALL).acked(100, 0).waitSeconds(50);
    script.then(new Event.FaultStart(1, "pause", List.of(1, 3))).waitSeconds(25);
    String page = page(script.then(new Event.FaultStop(1)).waitSeconds(25).endWith(100));

    assertThat(inChart(page, "/svg/g[1]/text")).isEqualTo("pause");
    assertThat(inChart(page, "/svg/g[1]/g/text")).isEqualTo("1,3");
    // The axis runs from 150 to 1040, and the fault covers its third quarter in both panels.
    assertThat(inChart(page, "count(//rect[@class='shade'][@x=595][@width=222.5])")).isEqualTo("2");
  }

  @Test
  void aHistoryWithNoEventsStillGetsAPage() throws IOException {
    assertThat(page(new Script(Acks.ALL)))
        .contains("<h1>inconclusive</h1>", "No fault was injected.")
        .doesNotContain("NaN", "Infinity");
  }

  @Test
  void anOperationCountsInTheBucketInWhichItEnded() {
    Timeline timeline = new Timeline(Duration.ofMillis(250));
    timeline.on(0, new Event.Send(0, 0, 1));
    timeline.on(0, new Event.Send(0, 0, 2));
    timeline.on(100, new Event.SendOk(1, 0));
    timeline.on(150_000, new Event.SendInfo(2, "timed out"));
    timeline.on(250_000, new Event.PollOk(1, List.of(Event.Run.of(0, 0, 1, 2))));

    assertThat(timeline.acknowledgedPerSecond()).containsExactly(10.0, 0.0, 0.0);
    assertThat(timeline.unknownPerSecond()).containsExactly(0.0, 10.0, 0.0);
    assertThat(timeline.polledPerSecond()).containsExactly(0.0, 0.0, 20.0);
    assertThat(timeline.latencyMicros(99)).containsExactly(100.0, Double.NaN, Double.NaN);
  }

  private String page(Script script) throws IOException {
    Path history = script.write(folder);
    return Files.readString(Report.write(history, Checker.check(history), folder.resolve("out")));
  }

  private static String inChart(String page, String path) throws XPathExpressionException {
    String svg = page.substring(page.indexOf("<svg"), page.indexOf("</svg>")) + "</svg>";
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(path, new InputSource(new StringReader(svg)));
  }
}
