package io.flotilla.node.traffic;

/** What a client speaks. */
public enum Protocol {
  KAFKA,
  GRPC
}
