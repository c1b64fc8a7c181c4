package io.flotilla.node.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.http.Handler;
import io.flotilla.node.http.HttpRefusal;
import io.flotilla.node.http.Request;
import io.flotilla.node.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's page, scripts and styles, from the class path. */
final class Assets implements Handler {
  /** A folder's name has no dot, so no path leads out of the console's files. */
  private static final Pattern FILE =
      Pattern.compile("/assets/((?:[a-z]+/){0,3}\\w[\\w.-]*\\.(js|css|svg))");

  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private static final String OWN_FOLDER = "/console/";
  private static final String CHARTS_PREFIX = "uplot/";

  private final String chartsFolder = chartsFolder();

  @Override
  public CompletableFuture<Response> handle(Request request) {
    if (request.path().equals("/")) {
      return completedFuture(load(OWN_FOLDER + "index.html", "text/html; charset=utf-8"));
    }
    Matcher file = FILE.matcher(request.path());
    if (!file.matches()) {
      throw missing();
    }
    String name = file.group(1);
    String resource =
        name.startsWith(CHARTS_PREFIX)
            ? chartsFolder + name.substring(CHARTS_PREFIX.length())
            : OWN_FOLDER + name;
    return completedFuture(load(resource, Objects.requireNonNull(TYPES.get(file.group(2)))));
  }

  private static Response load(String resource, String type) {
    try (InputStream in = open(resource)) {
      return Response.of(200, type, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A WebJar keeps its files under its version, which only the build names. */
  private static String chartsFolder() {
    try (InputStream in = open("/META-INF/maven/org.webjars.npm/uplot/pom.properties")) {
      Properties jar = new Properties();
      jar.load(in);
      return "/META-INF/resources/webjars/uplot/" + jar.getProperty("version") + "/dist/";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static InputStream open(String resource) {
    InputStream in = Assets.class.getResourceAsStream(resource);
    if (in == null) {
      throw missing();
    }
    return in;
  }

  private static HttpRefusal missing() {
    return new HttpRefusal(404, "The console has no such file.");
  }
}
