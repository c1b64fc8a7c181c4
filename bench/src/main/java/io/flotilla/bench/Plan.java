package io.flotilla.bench;

import io.flotilla.bench.cluster.BenchException;
import io.flotilla.bench.work.Workload;
import io.flotilla.bench.work.Workloads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** What the command line asks for. */
final class Plan {
  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Names from --list, or main, more or all (default: main).")
  List<String> names = List.of("main");

  @Option(
      names = "--sides",
      split = ",",
      paramLabel = "SIDE",
      defaultValue = "flotilla,kafka,kafka-sync",
      description =
          "The first is compared with each other: ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}).")
  List<Side> sides = List.of();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      converter = Positive.class,
      description = "New clusters for each side (default: ${DEFAULT-VALUE}).")
  int rounds = 3;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "Passes on each cluster that do not count (default: ${DEFAULT-VALUE}).")
  int warmUps = 1;

  @Option(
      names = "--passes",
      paramLabel = "N",
      converter = Positive.class,
      description = "Passes on each cluster that count (default: ${DEFAULT-VALUE}).")
  int passes = 1;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      converter = Positive.class,
      description = "How long a load is measured for (default: ${DEFAULT-VALUE}).")
  int seconds = 4;

  @Option(
      names = "--replicas",
      paramLabel = "N",
      converter = Positive.class,
      description =
          "Of each partition. A cluster has as many nodes, and at least 3 (default: ${DEFAULT-VALUE}).")
  int replicas = 3;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "Where the clusters keep their data, about 20 GB at a time (default: ${DEFAULT-VALUE}).")
  Path directory = Path.of(System.getProperty("java.io.tmpdir"));

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String word) {
      if (!word.matches("[1-9][0-9]{0,5}")) {
        throw new TypeConversionException("'" + word + "' is not a number from 1 up");
      }
      return Integer.valueOf(word);
    }
  }

  /** In the order in which they run. Throws if a name is unknown. */
  List<Workload> workloads() {
    Set<Workload> chosen = new HashSet<>();
    names.forEach(name -> chosen.addAll(named(name.toLowerCase(Locale.ROOT))));
    return Workloads.all().stream()
        .filter(chosen::contains)
        .sorted(Comparator.comparing(Workload::phase))
        .toList();
  }

  /** Every other round reverses the order, so that no side always follows another. */
  List<Side> turnsIn(int round) {
    List<Side> order = new ArrayList<>(sides);
    if (round % 2 == 0) {
      Collections.reverse(order);
    }
    return order;
  }

  private static List<Workload> named(String name) {
    return switch (name) {
      case "main" -> Workloads.MAIN;
      case "more" -> Workloads.MORE;
      case "all" -> Workloads.all();
      default ->
          List.of(
              Workloads.all().stream()
                  .filter(it -> it.name().equals(name))
                  .findAny()
                  .orElseThrow(
                      () ->
                          new BenchException("There is no workload '" + name + "': see --list.")));
    };
  }
}
