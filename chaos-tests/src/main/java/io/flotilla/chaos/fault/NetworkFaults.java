package io.flotilla.chaos.fault;

import static java.util.Objects.requireNonNull;

import io.flotilla.chaos.cluster.Ability;
import io.flotilla.chaos.cluster.Network;
import io.flotilla.chaos.cluster.Network.Link;
import io.flotilla.chaos.cluster.Probe;
import io.flotilla.chaos.fault.Fault.Mixing;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Faults on the links between nodes. Clients reach every node throughout. */
public final class NetworkFaults {
  public static final Fault ISOLATE =
      new Fault(
          "isolate",
          "cut nodes off from all others, but not from clients",
          Ability.ISOLATE,
          Target.FEW,
          Mixing.HOST,
          NetworkFaults::isolate);

  public static final Fault HALVES =
      onLinks("halves", "split the cluster in two", Target.FEW, strike -> split(strike, 0));

  public static final Fault BRIDGE =
      onLinks(
          "bridge",
          "split it in two, with one node that reaches both sides",
          Target.FEW,
          strike -> split(strike, 1));

  public static final Fault ONE_WAY =
      onLinks(
          "one-way",
          "drop what nodes send, or what they are sent",
          Target.FEW,
          NetworkFaults::oneWay);

  public static final Fault SHATTER =
      onLinks(
          "shatter",
          "cut so many links that no majority is left",
          List.of(Target.MAJORITY, Target.ALL),
          strike -> cut(strike, linksOfVictims(strike)));

  public static final Fault FLAP =
      onLinks("flap", "cut and mend links several times", Target.ANY, NetworkFaults::flap);

  public static final Fault DELAY =
      onLinks("delay", "hold back all traffic on links", Target.ANY, NetworkFaults::delay);

  private NetworkFaults() {}

  private static Fault onLinks(
      String name, String description, List<Target> targets, Function<Strike, Effect> script) {
    return new Fault(name, description, Ability.TAMPER, targets, Mixing.HOST, script);
  }

  private static Effect isolate(Strike strike) {
    Probe probe = strike.stage().probe();
    strike.cluster().isolate(strike.victims());
    return strike.hold(
        1.5,
        3,
        () ->
            probe.views(strike.bystanders()).stream()
                    .anyMatch(view -> view.hasDropped(strike.victims()))
                ? new Effect(true, "The other nodes dropped them from every ISR.")
                : new Effect(false, "The other nodes kept them in an ISR."));
  }

  /** The victims are on the smaller side. */
  private static Effect split(Strike strike, int bridges) {
    List<Integer> nodes = strike.victimsFirst();
    int side = nodes.size() / 2;
    return cut(
        strike, Link.between(nodes.subList(0, side), nodes.subList(side + bridges, nodes.size())));
  }

  private static Effect oneWay(Strike strike) {
    return cut(
        strike,
        strike.random().nextBoolean()
            ? Link.leading(strike.victims(), strike.bystanders())
            : Link.leading(strike.bystanders(), strike.victims()));
  }

  private static Effect cut(Strike strike, List<Link> links) {
    Supplier<Effect> look = watch(strike, links, "dropped");
    strike.own().network().cut(links);
    return strike.hold(1.5, 3, look);
  }

  private static Effect flap(Strike strike) {
    Network network = strike.own().network();
    List<Link> links = linksOfVictims(strike);
    int cuts = 3 + strike.random().nextInt(3);
    Supplier<Effect> look = watch(strike, links, "dropped in " + cuts + " cuts");
    network.cut(links);
    for (int i = 1; i < cuts; i++) {
      strike.last(0.1, 1.2);
      network.heal();
      strike.last(0.1, 0.5);
      network.cut(links);
    }
    return strike.hold(0.1, 1.2, look);
  }

  private static Effect delay(Strike strike) {
    List<Link> links = linksOfVictims(strike);
    Duration delay = strike.timeouts(0.05, 0.7);
    Supplier<Effect> look = watch(strike, links, "held for " + delay.toMillis() + " ms");
    strike.own().network().delay(links, delay);
    return strike.hold(2, 3, look);
  }

  private static List<Link> linksOfVictims(Strike strike) {
    return Link.between(strike.victims(), strike.cluster().nodeIds());
  }

  /** The fault is seen once it has hindered traffic between the ends of every link. */
  private static Supplier<Effect> watch(Strike strike, List<Link> links, String fate) {
    Network network = strike.own().network();
    Map<Link, Long> before = new HashMap<>();
    links.forEach(link -> before.put(link, network.hinderedBytes(link)));
    return () -> {
      List<Link> hindered =
          links.stream()
              .filter(link -> network.hinderedBytes(link) > requireNonNull(before.get(link)))
              .toList();
      return new Effect(
          hindered.equals(links),
          "Traffic was %s on %d of the links %s.".formatted(fate, hindered.size(), links));
    };
  }
}
