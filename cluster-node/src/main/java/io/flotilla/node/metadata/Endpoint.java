package io.flotilla.node.metadata;

/** The address that clients are told to connect to. */
public record Endpoint(String host, int port) {}
