package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.Ability;
import java.util.List;
import java.util.function.Function;

/**
 * One kind of harm.
 *
 * @param targets whom it may be aimed at
 * @param script harms a strike's nodes; whatever it leaves undone is healed after it
 */
public record Fault(
    String name,
    String description,
    Ability needs,
    List<Target> targets,
    Mixing mixing,
    Function<Strike, Effect> script) {

  /** How a fault combines with another. */
  public enum Mixing {
    /** It leaves every node running, so another fault can strike during {@link Strike#hold}. */
    HOST,
    /** It can strike during a host. */
    GUEST,
    ALONE
  }
}
