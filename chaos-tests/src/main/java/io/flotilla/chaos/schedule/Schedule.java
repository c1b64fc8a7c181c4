package io.flotilla.chaos.schedule;

import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.fault.Fault.Mixing;
import io.flotilla.chaos.fault.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * The endless steps of a suite and a seed. Faults and their targets are dealt like cards, so that
 * each comes up once before any comes up again, and even a short run covers its suite.
 */
public final class Schedule {
  private final Random random;
  private final Deck<Fault> faults;
  private final Optional<Deck<Fault>> guests;
  private final Map<Fault, Deck<Target>> targets = new HashMap<>();

  public Schedule(Suite suite, long seed) {
    // Random's first numbers are alike for seeds that are near each other.
    random = new Random(new SplittableRandom(seed).nextLong());
    faults = new Deck<>(suite.faults());
    List<Fault> able = suite.only(fault -> fault.mixing() == Mixing.GUEST).faults();
    guests = suite.overlaps() && !able.isEmpty() ? Optional.of(new Deck<>(able)) : Optional.empty();
  }

  /** In a suite that overlaps, two of three faults that can have a guest get one. */
  public Step next() {
    Fault fault = faults.deal();
    boolean hosts = fault.mixing() == Mixing.HOST && random.nextInt(3) > 0;
    return step(
        fault, guests.filter(deck -> hosts).map(deck -> step(deck.deal(), Optional.empty())));
  }

  private Step step(Fault fault, Optional<Step> guest) {
    Target target = targets.computeIfAbsent(fault, key -> new Deck<>(key.targets())).deal();
    return new Step(fault, target, random.nextLong(), guest);
  }

  private final class Deck<T> {
    private final List<T> cards;
    private int dealt;

    Deck(List<T> cards) {
      this.cards = new ArrayList<>(cards);
    }

    T deal() {
      if (dealt % cards.size() == 0) {
        Collections.shuffle(cards, random);
      }
      return cards.get(dealt++ % cards.size());
    }
  }
}
