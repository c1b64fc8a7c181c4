package io.flotilla.chaos.fault;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flotilla.chaos.cluster.Ability;
import io.flotilla.chaos.cluster.ChaosException;
import io.flotilla.chaos.cluster.Cluster;
import io.flotilla.chaos.cluster.Folders;
import io.flotilla.chaos.cluster.OwnCluster;
import io.flotilla.chaos.cluster.OwnNode;
import io.flotilla.chaos.fault.Fault.Mixing;
import io.flotilla.node.launch.Wait;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Faults that destroy what a node had synced. Only a minority may lack its data at any time, so
 * each begins with every replica in sync, and lasts until the victims have repaired themselves.
 */
public final class DamageFaults {
  public static final Fault FLIP_BITS =
      onFiles("flip-bits", "kill, flip bits in some files, then start", Vandal::flipBits);

  public static final Fault TRUNCATE =
      onFiles("truncate", "kill, cut some files short, then start", Vandal::truncate);

  public static final Fault DELETE =
      onFiles(
          "delete", "kill, delete some files, then start", (file, random) -> Vandal.delete(file));

  public static final Fault WIPE =
      damaging(
          "wipe",
          "kill, empty data directories, then start",
          strike -> damage(strike, DamageFaults::wipe));

  public static final Fault WIPE_BESIDE_LAGGARD =
      damaging(
          "wipe-beside-laggard",
          "let only wiped and lagging nodes run, which must elect nobody",
          strike -> besideLaggard(strike, DamageFaults::wipe));

  public static final Fault JOURNAL_BESIDE_LAGGARD =
      damaging(
          "journal-beside-laggard",
          "the same with damaged journals, which the nodes have to notice",
          strike -> besideLaggard(strike, data -> Vandal.harmJournal(data, strike.random())));

  public static final Fault DIRECTORY_OUTAGE =
      damaging(
          "directory-outage",
          "run with one of two directories unusable, then bring it back",
          List.of(Target.NODE_WITH_TWO_DIRECTORIES),
          DamageFaults::directoryOutage);

  private DamageFaults() {}

  private static Fault onFiles(String name, String description, Vandal.Harm harm) {
    return damaging(
        name,
        description,
        strike -> damage(strike, data -> Vandal.harmSomeFiles(data, harm, strike.random())));
  }

  private static Fault damaging(String name, String description, Function<Strike, Effect> script) {
    return damaging(name, description, Target.FEW, script);
  }

  private static Fault damaging(
      String name, String description, List<Target> targets, Function<Strike, Effect> script) {
    return new Fault(
        name,
        description,
        Ability.TAMPER,
        targets,
        Mixing.ALONE,
        strike -> {
          awaitSound(strike, List.of(), "before the damage.");
          Effect effect = script.apply(strike);
          awaitSound(strike, strike.victims(), "after this: " + effect.evidence());
          List<Integer> repaired =
              strike.victims().stream()
                  .filter(id -> strike.own().node(id).hasLogged("is repaired"))
                  .toList();
          return repaired.isEmpty()
              ? effect
              : new Effect(
                  effect.seen(), effect.evidence() + " Nodes " + repaired + " logged a repair.");
        });
  }

  private static Effect damage(Strike strike, Function<Path, List<String>> harm) {
    strike.cluster().kill(strike.victims());
    Effect effect = harmVictims(strike, harm);
    strike.cluster().start(strike.victims());
    // Clients and the scrub get the first chance to come upon the damage.
    strike.last(1, 3);
    return effect;
  }

  private static Effect harmVictims(Strike strike, Function<Path, List<String>> harm) {
    boolean seen = true;
    List<String> sentences = new ArrayList<>();
    for (int id : strike.victims()) {
      List<Path> directories = new ArrayList<>(strike.own().node(id).directories());
      Collections.shuffle(directories, strike.random());
      List<String> deeds = new ArrayList<>();
      for (Path directory :
          directories.subList(0, 1 + strike.random().nextInt(directories.size()))) {
        harm.apply(directory)
            .forEach(deed -> deeds.add("in " + directory.getFileName() + " " + deed));
      }
      seen &= !deeds.isEmpty();
      sentences.add(
          "On node %d, %s."
              .formatted(id, deeds.isEmpty() ? "no file was found" : String.join(", ", deeds)));
    }
    return new Effect(seen, String.join(" ", sentences));
  }

  /** Meanwhile the node refills its metadata in the other directory, and so has two in the end. */
  private static Effect directoryOutage(Strike strike) {
    OwnNode node = strike.own().node(strike.victims().get(0));
    Path directory = node.directories().get(strike.random().nextInt(node.directories().size()));
    node.kill();
    Path hidden = Vandal.hide(directory);
    node.start();
    boolean noticed =
        Wait.until(node::hasRecovered, strike.cluster().recoveryBound())
            && node.hasLogged(directory + " has failed");
    strike.last(0, 8);
    node.kill();
    Vandal.bringBack(hidden, directory);
    node.start();
    return new Effect(
        noticed,
        "The node %s without its directory %s."
            .formatted(noticed ? "ran" : "did not say that it ran", directory.getFileName()));
  }

  private static List<String> wipe(Path data) {
    List<File> entries = List.of(requireNonNull(data.toFile().listFiles()));
    entries.forEach(entry -> Folders.delete(entry.toPath()));
    return entries.isEmpty() ? List.of() : List.of("everything was deleted");
  }

  /**
   * The laggards miss some writes, and the victims forget them. Together they are a majority, but a
   * leader of theirs would lose those writes, which the checker would then find.
   */
  private static Effect besideLaggard(Strike strike, Function<Path, List<String>> harm) {
    Cluster cluster = strike.cluster();
    List<Integer> nodes = strike.victimsFirst();
    List<Integer> laggards = nodes.subList(nodes.size() / 2 + 1, nodes.size());
    List<Integer> ignorant = Stream.concat(strike.victims().stream(), laggards.stream()).toList();
    cluster.kill(laggards);
    boolean lagging = strike.stage().awaitNewWrites().test(cluster.recoveryBound());
    cluster.kill(nodes);
    Effect harmed = harmVictims(strike, harm);
    cluster.start(ignorant);
    boolean started =
        Wait.until(
            () -> ignorant.stream().allMatch(id -> strike.own().node(id).hasRecovered()),
            cluster.recoveryBound());
    strike.last(3, 5);
    cluster.start(nodes);
    return new Effect(
        lagging && harmed.seen() && started,
        "%s Nodes %s missed %s writes, and nodes %s %s alone."
            .formatted(
                harmed.evidence(),
                laggards,
                lagging ? "committed" : "no",
                ignorant,
                started ? "ran" : "did not run"));
  }

  /** Reading the suspects from end to end brings out damage that would lie in wait for the next. */
  private static void awaitSound(Strike strike, List<Integer> suspects, String when) {
    OwnCluster cluster = strike.own();
    Stage stage = strike.stage();
    BooleanSupplier readable =
        () ->
            suspects.stream()
                .allMatch(
                    id -> cluster.node(id).replicas(stage.topic(), stage.partitions()).isPresent());
    if (!Wait.until(
            () ->
                cluster.hasDeadNode()
                    || (cluster.isWhole() && readable.getAsBoolean() && cluster.isWhole()),
            cluster.recoveryBound())
        || cluster.hasDeadNode()) {
      String refusals =
          suspects.stream().map(id -> cluster.node(id).lastRefusal()).collect(joining(" "));
      throw new ChaosException(
          cluster.isWhole()
              ? "Not every replica was readable " + when + " " + refusals
              : "Not every replica was in sync " + when);
    }
  }
}
