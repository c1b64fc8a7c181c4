package io.flotilla.bench.cluster;

import io.flotilla.node.launch.Wait;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** How long anything is waited for. It is far longer than either side needs when it works. */
public final class Patience {
  public static final Duration LIMIT = Duration.ofMinutes(3);

  private Patience() {}

  public static void await(String what, BooleanSupplier condition) {
    if (!Wait.until(condition, LIMIT)) {
      throw new BenchException("Waited %d s for %s.".formatted(LIMIT.toSeconds(), what));
    }
  }
}
