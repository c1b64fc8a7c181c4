package io.flotilla.chaos.report;

import com.samskivert.mustache.Mustache;
import io.flotilla.chaos.checker.Fault;
import io.flotilla.chaos.checker.Phrases;
import io.flotilla.chaos.checker.Verdict;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Fills the template of the page, which escapes every text and refers to no other file. */
final class HtmlPage {
  /** Everything that the template shows. */
  record Model(
      String outcome,
      String summary,
      String run,
      List<Wording.Figure> figures,
      List<Wording.Finding> findings,
      List<String> doubts,
      boolean hasDoubts,
      Chart.Picture picture,
      String bucket,
      List<FaultRow> faults) {}

  record FaultRow(String start, String length, String label, boolean seen, String evidence) {}

  private HtmlPage() {}

  static String render(Verdict verdict, Timeline timeline) throws IOException {
    Model model =
        new Model(
            verdict.outcome().name().toLowerCase(Locale.ROOT),
            Wording.summary(verdict),
            Wording.run(verdict),
            Wording.figures(verdict),
            Wording.findings(verdict),
            verdict.doubts(),
            !verdict.doubts().isEmpty(),
            new Chart(verdict, timeline).layOut(),
            Wording.duration(timeline.bucketMicros()),
            verdict.faults().stream().map(HtmlPage::row).toList());
    try (Reader page = template("page.html")) {
      return Mustache.compiler().withLoader(HtmlPage::template).compile(page).execute(model);
    }
  }

  private static FaultRow row(Fault fault) {
    return new FaultRow(
        Phrases.seconds(fault.startMicros()),
        Wording.duration(fault.stopMicros() - fault.startMicros()),
        fault.label(),
        fault.seen(),
        fault.evidence());
  }

  private static Reader template(String name) {
    return new InputStreamReader(
        Objects.requireNonNull(HtmlPage.class.getResourceAsStream(name), name),
        StandardCharsets.UTF_8);
  }
}
