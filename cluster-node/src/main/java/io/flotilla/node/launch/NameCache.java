package io.flotilla.node.launch;

import java.security.Security;

/**
 * How long this process remembers what a host name resolved to. By default the JVM keeps an address
 * for 30 seconds and a failure for 10, while a container is back on another address within two.
 */
public final class NameCache {
  private static final String FOUND = "networkaddress.cache.ttl";
  private static final String NOT_FOUND = "networkaddress.cache.negative.ttl";

  /** Not zero, since a node dials a missing peer ten times a second. */
  private static final String SECONDS = "1";

  private NameCache() {}

  /** For a main to call first: the JVM reads these once, at its first lookup. */
  public static void shorten() {
    // No flag can do this, because the JDK's java.security file beats the system property.
    Security.setProperty(FOUND, SECONDS);
    Security.setProperty(NOT_FOUND, SECONDS);
    // gRPC has a cache of its own, and reads a system property of the same name.
    System.setProperty(FOUND, SECONDS);
  }
}
