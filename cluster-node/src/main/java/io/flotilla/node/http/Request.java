package io.flotilla.node.http;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A GET or HEAD request that has passed the port's checks.
 *
 * @param path decoded, and without the query
 * @param parameters the decoded query
 */
public record Request(String path, Map<String, List<String>> parameters) {
  public Request {
    parameters = Map.copyOf(parameters);
  }

  /** The first value of a query parameter. */
  public Optional<String> parameter(String name) {
    return parameters.getOrDefault(name, List.of()).stream().findFirst();
  }
}
