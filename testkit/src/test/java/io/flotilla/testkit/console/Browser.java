package io.flotilla.testkit.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH, which can reach only this machine. */
final class Browser implements AutoCloseable {
  /** A name that leads to this machine, as an attacker's does after DNS rebinding. */
  static final String FOREIGN_NAME = "elsewhere.test";

  private static final Path AXE = Path.of("../config/console/node_modules/axe-core/axe.min.js");

  private final ChromeDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-proxy-server",
                "--hide-scrollbars",
                "--host-resolver-rules=MAP "
                    + FOREIGN_NAME
                    + " 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(program("chromedriver"))
                .build(),
            options);
    resize(1280, 900, 1);
  }

  static ConditionFactory eventually() {
    return await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO).pollInSameThread();
  }

  /** Loads a page afresh, such as {@code #/topics}. */
  void open(String address, String page) {
    driver.get("about:blank");
    driver.get("http://" + address + "/" + page);
  }

  String address() {
    return driver.getCurrentUrl();
  }

  void resize(int width, int height, double scale) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", scale, "mobile", false));
  }

  /** Sets the system's colour scheme: light or dark. */
  void prefer(String scheme) {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** Waits for an element that can be seen. */
  WebElement find(String selector) {
    eventually().alias(selector).until(() -> !texts(selector).isEmpty());
    return driver.findElement(By.cssSelector(selector));
  }

  /** The text of each element that is shown, with its white space as single spaces. */
  List<String> texts(String selector) {
    return strings(
        run(
            """
            return [...document.querySelectorAll(arguments[0])]
              .filter((it) => it.checkVisibility())
              .map((it) => (it.innerText ?? "").replace(/\\s+/g, " ").trim())
            """,
            selector));
  }

  void awaitText(String selector, String... parts) {
    eventually()
        .untilAsserted(() -> assertThat(String.join("\n", texts(selector))).contains(parts));
  }

  void awaitCount(String selector, int count) {
    eventually().untilAsserted(() -> assertThat(texts(selector)).as(selector).hasSize(count));
  }

  void choose(String list, String value) {
    find(list).findElement(By.cssSelector("[value=" + value + "]")).click();
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /**
   * What the pages have logged since the last call: exceptions, and whatever the policy refused.
   */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(it -> it.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filter(it -> !it.matches(".*/api/.*Failed to load resource.*"))
        .toList();
  }

  /** What axe finds wrong with the page, such as low contrast or a control with no name. */
  List<String> barriers() throws IOException {
    if (run("return typeof axe").equals("undefined")) {
      run(Files.readString(AXE));
    }
    return strings(
        run(
            """
            return axe.run({ preload: false, resultTypes: ["violations"] }).then((found) =>
              found.violations.map((it) => `${it.help}: ${it.nodes[0].html}`))
            """));
  }

  void screenshot(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static List<String> strings(Object list) {
    return ((List<?>) list).stream().map(String::valueOf).toList();
  }

  private static File program(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, name))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(name + " is not on the PATH: see CONTRIBUTING.md."));
  }
}
