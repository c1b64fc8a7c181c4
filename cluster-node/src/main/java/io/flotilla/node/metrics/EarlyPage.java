package io.flotilla.node.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.node.http.Response;

/**
 * What a scrape gets until the node serves, so that a long recovery does not look like a death. It
 * is written out, as a start should not wait for Micrometer to load.
 */
public final class EarlyPage {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";
  static final String READY_HELP = "1 while /health/ready says yes, and else 0.";

  private EarlyPage() {}

  public static Response of(int nodeId) {
    String text =
        """
        # HELP flotilla_node_ready %s
        # TYPE flotilla_node_ready gauge
        flotilla_node_ready{node="%s"} 0.0
        """
            .formatted(READY_HELP, nodeId);
    return Response.of(200, CONTENT_TYPE, text.getBytes(UTF_8));
  }
}
