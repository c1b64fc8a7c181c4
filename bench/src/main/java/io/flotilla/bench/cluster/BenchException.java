package io.flotilla.bench.cluster;

/** Why a measurement could not be made, in a sentence for the user. */
public final class BenchException extends RuntimeException {
  public BenchException(String message) {
    super(message);
  }

  public BenchException(String message, Throwable cause) {
    super(message, cause);
  }
}
