package io.flotilla.testkit.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** What an HTTP port answered. */
public record Page(int status, String text) {
  public static Page get(String address, String path) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection)
              URI.create("http://" + address + path).toURL().openConnection(Proxy.NO_PROXY);
      connection.setReadTimeout(30_000);
      int status = connection.getResponseCode();
      try (InputStream body =
          status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
        return new Page(status, new String(body.readAllBytes(), UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The values of a metric's series, of those that have each of some labels like {@code a="b"}. */
  public List<Double> values(String metric, String... labels) {
    return text.lines()
        .filter(line -> line.startsWith(metric + "{") || line.startsWith(metric + " "))
        .filter(line -> Stream.of(labels).allMatch(line::contains))
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
        .toList();
  }

  public double sum(String metric, String... labels) {
    return values(metric, labels).stream().mapToDouble(Double::doubleValue).sum();
  }

  /** The metrics of several nodes, one after another. */
  public static Page metricsOf(Stream<String> addresses) {
    List<Page> pages = addresses.map(address -> get(address, "/metrics")).toList();
    assertThat(pages).allMatch(page -> page.status() == 200);
    return new Page(200, pages.stream().map(Page::text).collect(joining()));
  }
}
