package io.flotilla.node.kafka.wire;

import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/** Answers the requests of one connection. Called on its event loop, so it must not block. */
public interface Service {
  boolean serves(ApiKeys api, short version);

  /**
   * Starts a request. Several produces may be under way at once; any other request runs alone. A
   * failed future closes the connection, once the earlier requests are answered.
   */
  CompletableFuture<? extends ApiMessage> serve(Request request);

  /** What waits only because the client asked it to should complete now. */
  void stopWaiting();

  /** The connection has closed. */
  void close();
}
