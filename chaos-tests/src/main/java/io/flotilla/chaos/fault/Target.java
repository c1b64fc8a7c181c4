package io.flotilla.chaos.fault;

import io.flotilla.chaos.cluster.OwnNode;
import io.flotilla.chaos.cluster.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Whom a fault is aimed at. The seed fixes the role, and the cluster who has it at the time. */
public enum Target {
  PARTITION_LEADER,
  METADATA_LEADER,
  MINORITY,
  MAJORITY,
  ALL,
  NODE_WITH_TWO_DIRECTORIES;

  static final List<Target> ANY =
      List.of(PARTITION_LEADER, METADATA_LEADER, MINORITY, MAJORITY, ALL);

  /** Those that leave a majority unharmed. */
  static final List<Target> FEW = List.of(PARTITION_LEADER, METADATA_LEADER, MINORITY);

  /** A role that nobody has, as in the middle of an election, falls to a random node. */
  List<Integer> pick(Stage stage, Random random) {
    List<Integer> nodes = new ArrayList<>(stage.cluster().nodeIds());
    Collections.shuffle(nodes, random);
    int partition = random.nextInt(stage.partitions());
    List<Integer> picked =
        switch (this) {
          case PARTITION_LEADER -> List.of(leaderOf(partition, stage).orElse(nodes.get(0)));
          case METADATA_LEADER -> List.of(metadataLeader(stage).orElse(nodes.get(0)));
          case MINORITY -> nodes.subList(0, (nodes.size() - 1) / 2);
          case MAJORITY -> nodes.subList(0, nodes.size() / 2 + 1);
          case ALL -> nodes;
          case NODE_WITH_TWO_DIRECTORIES ->
              nodes.stream().filter(OwnNode::hasTwoDirectories).limit(1).toList();
        };
    return picked.stream().sorted().toList();
  }

  private static Optional<Integer> leaderOf(int partition, Stage stage) {
    return views(stage)
        .flatMap(view -> Stream.ofNullable(view.partitions().get(partition)))
        .max(Comparator.comparingInt(View.Leader::epoch))
        .map(View.Leader::node);
  }

  /** The node that most nodes name, since one that knows of no leader names itself. */
  private static Optional<Integer> metadataLeader(Stage stage) {
    List<Integer> named = views(stage).map(View::controller).toList();
    return named.stream()
        .filter(stage.cluster().nodeIds()::contains)
        .max(Comparator.comparingInt(node -> Collections.frequency(named, node)));
  }

  private static Stream<View> views(Stage stage) {
    return stage.probe().views(stage.cluster().nodeIds()).stream();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
