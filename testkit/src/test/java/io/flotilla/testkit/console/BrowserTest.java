package io.flotilla.testkit.console;

import static io.flotilla.testkit.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.flotilla.client.ClientOptions;
import io.flotilla.client.Consumer;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.TopicPartition;
import io.flotilla.testkit.ProcessCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/**
 * The console in Chromium, on three node processes. The first test needs them new, and the last
 * kills two.
 */
@Tag("compatibility")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BrowserTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";

  /** A ring lasts a few seconds, so the page itself notes each one as it appears. */
  private static final String COLLECT_RINGS =
      """
      window.ringed = new Set();
      new MutationObserver(() => {
        for (const it of document.querySelectorAll(`${arguments[0]}.leader.moved`)) {
          ringed.add(it.textContent);
        }
      }).observe(document.body, { subtree: true, attributes: true, childList: true });
      """;

  @TempDir static Path directory;
  private static ProcessCluster cluster;
  private static FlotillaClient client;
  private static Browser browser;
  private static Shop shop;

  @BeforeAll
  static void start() {
    cluster = ProcessCluster.start(directory, 3, Map.of("offsets.topic.num.partitions", "3"));
    client =
        FlotillaClient.connect(
            ClientOptions.of(cluster.grpcBootstrap())
                .withClientId(MARKUP)
                .withConnectTimeout(Duration.ofMinutes(1)));
    shop = new Shop(client);
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    try (ProcessCluster nodes = cluster;
        FlotillaClient connected = client) {
      browser.close();
    }
  }

  @AfterEach
  void noPageThrewOrBrokeThePolicy() {
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  @Order(1)
  void aNewClusterSaysHowToStartAndFillsInByItself() {
    open("");
    browser.awaitText("main", "Every node is up", "There are no partitions yet.");
    browser.find("[data-section=groups]").click();
    browser.awaitText("main", "There are no consumer groups yet.", "flotilla consume");
    open("#/nowhere");
    browser.awaitText("h1", "No such page");
    open("#/topics");
    browser.awaitText("main", "There are no topics yet.");
    open("#/topic/records?name=first");
    browser.awaitText("main", "Topic 'first' does not exist.");
    shop.topic("first", 1);
    browser.awaitText("main", "This partition has no records yet.");
    shop.fill("first", 1);
    browser.awaitText(".record", "record 0");
  }

  @Test
  void theOverviewChartsWhatIsProduced() {
    shop.topic("charted", 1);
    open("");
    browser.awaitCount(".node.up", 3);
    browser.awaitCount(".chart canvas", 3);
    eventually()
        .untilAsserted(
            () -> {
              shop.fill("charted", 20);
              assertThat(String.join("\n", browser.texts(".chart header")))
                  .containsPattern("Records per second in [1-9]")
                  .containsPattern("p99 [\\d.]+ m?s");
            });
  }

  @Test
  void aKeyboardGetsFromTheListToATopicsPartitionsAndSettings() {
    client
        .admin()
        .createTopic(
            NewTopic.named("keyed").withPartitions(2).withSetting("retention.ms", "7200000"));
    shop.fill("keyed", 1_200);
    open("#/topics");
    browser.find("[type=search]").sendKeys("KEYED");
    browser.awaitText("tbody", "keyed healthy 2 3 1,200");
    tabTo("keyed");
    browser.press(Keys.ENTER);
    browser.awaitText("h1:focus", "keyed");
    browser.awaitCount("tbody .replica.leader", 2);
    browser.awaitCount("tbody .replica.synced", 4);
    browser.awaitText("tbody tr:first-child", " 0 1,200 ");
    browser.find(".hints summary").sendKeys(Keys.ENTER);
    browser.awaitText(".hints", "That of the oldest record");
    tabTo("Settings");
    browser.press(Keys.ENTER);
    browser.awaitText("tbody tr:first-child", "retention.ms 7200000 2 h this topic");
  }

  @Test
  void recordsShowAsTextJsonOrBytesAndMarkupStaysText() {
    shop.topic("kinds", 1);
    shop.write(
        NewRecord.of("kinds", MARKUP).withKey(MARKUP).withHeader(MARKUP, MARKUP),
        NewRecord.of("kinds", "{\"id\":9007199254740993,\"x\":[1.10,{}],\"x\":\"" + MARKUP + "\"}"),
        NewRecord.of("kinds", new byte[] {0, 1, 'h', 'i', (byte) 0xff}),
        NewRecord.of("kinds", (byte[]) null),
        NewRecord.of("kinds", "long ".repeat(10_000) + "tail"));
    open("#/topic/records?name=kinds&offset=0");
    browser.awaitCount(".record", 5);
    assertThat(browser.texts(".record .badge"))
        .containsExactly("text", "JSON", "binary", "null", "cut short");
    browser.run("for (const it of document.querySelectorAll('summary')) it.click()");
    browser.awaitCount(".parts", 5);
    assertThat(browser.texts(".record:first-child pre")).containsExactly(MARKUP, MARKUP, MARKUP);
    assertThat(browser.texts(".record:nth-child(2) pre"))
        .containsExactly(
            "{ \"id\": 9007199254740993, \"x\": [ 1.10, {} ], \"x\": \"" + MARKUP + "\" }");
    assertThat(browser.texts("pre.hex")).containsExactly("000000 00 01 68 69 ff ··hi·");
    assertNoMarkupTookEffect();
    browser.awaitText(".record:last-child h3", "50,004 bytes, cut short");
    browser.find(".parts button").click();
    browser.awaitText(".record:last-child pre", "long tail");
    browser.awaitText(".record:last-child .badge", "text");
  }

  @Test
  void theBrowserTailsAndPagesAndSeeksByOffsetOrTime() {
    shop.topic("browsed", 1);
    shop.write(
        NewRecord.of("browsed", "old").withTimestamp(Instant.now().minus(Duration.ofHours(1))));
    // A search by time starts a minute ago, and finds this one however slow the test is.
    shop.write(
        NewRecord.of("browsed", "soon").withTimestamp(Instant.now().plus(Duration.ofMinutes(30))));
    shop.fill("browsed", 129);
    open("#/topic/records?name=browsed");
    browser.awaitText(".record:first-child", "record 128");
    browser.find(".record summary").click();
    browser.awaitText(".actions", "Waiting while you read");
    shop.write(NewRecord.of("browsed", "newest"));
    browser.find(".record[open] summary").click();
    browser.awaitText(".record:first-child", "newest");

    browser.choose("[name=mode]", "offset");
    browser.find("[name=offset]").sendKeys("60", Keys.ENTER);
    browser.awaitText(".actions", "Offsets 60 to 109");
    browser.find(".actions button:last-child").click();
    browser.awaitText(".actions", "Offsets 110 to 131");
    browser.find(".actions button").click();
    browser.awaitText(".actions", "Offsets 60 to 109");
    assertThat(browser.address()).endsWith("name=browsed&partition=0&before=110");

    open(
        "#/topic/records?name=browsed&time="
            + Instant.now().minus(Duration.ofHours(2)).toEpochMilli());
    browser.awaitText(".actions", "Offsets 0 to 49");
    open("#/topic/records?name=browsed&offset=100");
    browser.choose("[name=mode]", "time");
    browser.awaitText(".actions", "Offsets 1 to 50");
  }

  @Test
  void aGroupShowsItsOwnerItsTrendAndAWarningAndItsNamesStayText() {
    client
        .admin()
        .createTopic(
            NewTopic.named("consumed").withPartitions(1).withSetting("retention.bytes", "100"));
    shop.fill("consumed", 20);
    shop.commit(MARKUP, "consumed", 1);
    shop.commit("far ahead", "consumed", Long.MAX_VALUE - 1);
    try (Consumer member = shop.join(MARKUP, "consumed")) {
      open("#/groups");
      browser.awaitText("tbody", MARKUP + " Retention will soon delete", "stable consumed 19 ");
      assertNoMarkupTookEffect();
      browser.find("tbody a[href*=img]").click();
      browser.awaitText("h1", MARKUP);
      browser.awaitText("tbody", " 0 " + MARKUP + " on 127.0.0.1 1 20 19 ");
      assertNoMarkupTookEffect();
      client.admin().deleteRecords(new TopicPartition("consumed", 0), 5);
      eventually()
          .untilAsserted(
              () -> {
                shop.fill("consumed", 50);
                assertThat(browser.texts(".trend"))
                    .singleElement()
                    .asString()
                    .startsWith("growing");
              });
      browser.awaitText(".notice", "4 records were deleted before the group read them.");
    }
    open("#/group?id=far+ahead");
    browser.awaitText("main", "9,223,372,036,854,775,806", "No consumer is in the group now.");
    browser.awaitText(".notice", "The committed offset is beyond the end in 1 partition.");
    browser.awaitText(".trend", "steady");
  }

  @Test
  void anUpdateKeepsTheFocusTheSelectionAndTheScrollPosition() {
    shop.topic("steady-a", 1);
    shop.topic("steady-b", 1);
    shop.fill("steady-a", 1);
    browser.resize(800, 250, 1);
    open("#/topics");
    browser.find("[type=search]").sendKeys("steady");
    browser.find("th:nth-child(5) button").sendKeys(Keys.ENTER);
    browser.awaitText("tbody tr:first-child", "steady-a healthy 1 3 1 ");
    browser.run(
        """
        const link = document.querySelector("[data-key=steady-b] a");
        link.focus();
        getSelection().selectAllChildren(link);
        scrollTo(0, 60);
        """);
    shop.fill("steady-b", 7);
    browser.awaitText("tbody tr:first-child", "steady-b healthy 1 3 7 ");
    assertThat(browser.run("return [document.activeElement.text, `${getSelection()}`, scrollY]"))
        .isEqualTo(List.of("steady-b", "steady-b", 60L));
    browser.resize(1280, 900, 1);
  }

  @Test
  void everyPageIsAccessibleInLightAndDarkAndFitsAPhone() throws IOException {
    shop.topic("seen", 2);
    shop.write(NewRecord.of("seen", "{\"a\":[1,\"b\"]}"));
    shop.commit("seeing", "seen", 0);
    for (String page :
        List.of(
            "",
            "#/topics",
            "#/topic?name=seen",
            "#/topic/records?name=seen",
            "#/topic/settings?name=seen",
            "#/groups",
            "#/group?id=seeing")) {
      browser.resize(360, 700, 1);
      open(page);
      browser.find("tbody tr, .record");
      assertThat(browser.run("return document.documentElement.scrollWidth"))
          .as(page)
          .isEqualTo(360L);
      assertThat(browser.barriers()).as(page).isEmpty();
      browser.resize(1280, 900, 1);
      browser.find("#theme").click();
      assertThat(browser.run("return getComputedStyle(document.documentElement).colorScheme"))
          .isEqualTo("dark");
      assertThat(browser.barriers()).as(page).isEmpty();
      browser.find("#theme").click();
    }
  }

  @Test
  void aTailThatGetsNoAnswerIsNotCalledLive() {
    shop.topic("unanswered", 1);
    open("#/topic/records?name=unanswered");
    browser.awaitText(".actions", "Live");
    browser.run("window.working = fetch; window.fetch = () => Promise.reject(new Error())");
    browser.awaitText(".actions", "Trying again");
    browser.run("window.fetch = working");
    browser.awaitText(".actions", "Live");
  }

  @Test
  void theThemeChangesWhereStorageIsBlocked() {
    open("");
    browser.run("Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })");
    browser.find("#theme").click();
    assertThat(browser.run("return document.documentElement.dataset.theme")).isEqualTo("dark");
  }

  @Test
  void aPageOfAnotherOriginReadsNothingNotEvenByRebinding() throws IOException {
    String node = cluster.httpAddress(1);
    HttpServer site = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    site.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().set("Content-Type", "text/html");
          exchange.sendResponseHeaders(200, -1);
        });
    site.start();
    try {
      browser.open("127.0.0.1:" + site.getAddress().getPort(), "");
      String read = "return fetch(arguments[0]).then((it) => it.status, () => 'blocked')";
      assertThat(browser.run(read, "/own")).isEqualTo(200L);
      assertThat(browser.run(read, "http://" + node + "/api/cluster")).isEqualTo("blocked");
    } finally {
      site.stop(0);
    }
    browser.open(node.replace("127.0.0.1", Browser.FOREIGN_NAME), "api/cluster");
    browser.awaitText("body", "This node does not answer under the name");
    assertThat(browser.errors()).anyMatch(it -> it.contains("CORS"));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void leadershipMovesWhenANodeDiesAndThePageOutlastsItsOwnNode() {
    shop.topic("watched", 6);
    String row = "tr[data-key=watched] ";
    open("");
    browser.awaitCount(row + "td:last-child .leader", 2);
    browser.run(COLLECT_RINGS, row);
    cluster.kill(3);
    browser.awaitCount(row + "td:last-child .down", 6);
    browser.awaitCount(row + ".leader", 6);
    eventually().until(() -> (Long) browser.run("return ringed.size") >= 2);
    browser.awaitText(
        ".health", "Node 3 (" + cluster.address(3) + ") is down.", "with a replica out of sync");
    browser.awaitText(".node.down", "Node 3");
    browser.awaitText("#pulse", "Unhealthy");

    cluster.kill(1);
    browser.awaitText("#outage", "does not answer", "This is what node 1 showed at");
    browser.awaitCount(row + ".leader", 6);
    cluster.startStopped();
    browser.awaitText(".health", "Every node is up");
    browser.awaitText("#pulse", "Healthy");
    assertThat(browser.texts("#outage")).containsExactly("");
  }

  private static void open(String page) {
    browser.open(cluster.httpAddress(1), page);
  }

  private static void tabTo(String link) {
    eventually()
        .until(
            () -> {
              browser.press(Keys.TAB);
              return browser.texts("a:focus").contains(link);
            });
  }

  private static void assertNoMarkupTookEffect() {
    assertThat(browser.run("return document.querySelectorAll('main img, main script').length"))
        .isEqualTo(0L);
  }
}
