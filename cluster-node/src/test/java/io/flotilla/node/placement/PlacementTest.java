package io.flotilla.node.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
  private static final int NO_LIMIT = Integer.MAX_VALUE;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 7})
  void aTopicOfAnyShapeIsSpreadEvenly(int nodeCount) {
    List<Integer> nodes = nodes(nodeCount);
    for (int factor = 1; factor <= nodeCount; factor++) {
      for (int count = 1; count <= 40; count++) {
        int replicas = factor;
        List<List<Integer>> placed = place(nodes, Load.NONE, count, factor);

        Load load = Load.NONE.plus(placed);
        assertThat(placed)
            .hasSize(count)
            .allSatisfy(it -> assertThat(it).hasSize(replicas).doesNotHaveDuplicates());
        assertThat(spread(nodes, load::leadersOn)).as("%s", placed).isLessThanOrEqualTo(1);
        assertThat(spread(nodes, load::replicasOn)).as("%s", placed).isLessThanOrEqualTo(1);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 1", "3, 3", "5, 2", "5, 3", "7, 3"})
  void manySmallTopicsAreSpreadEvenlyTogether(int nodeCount, int factor) {
    List<Integer> nodes = nodes(nodeCount);
    Random random = new Random(nodeCount);
    Load load = Load.NONE;
    for (int topic = 0; topic < 500; topic++) {
      load = load.plus(place(nodes, load, 1 + random.nextInt(4), factor));

      assertThat(spread(nodes, load::leadersOn)).isLessThanOrEqualTo(1);
      assertThat(spread(nodes, load::replicasOn)).isLessThanOrEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 1, 600", "3, 600, 1", "5, 1, 600", "5, 600, 1", "7, 12, 70"})
  void theLeadershipsOfADeadNodePassToAllTheOthers(int nodeCount, int topics, int count) {
    List<Integer> nodes = nodes(nodeCount);
    Load load = Load.NONE;
    for (int topic = 0; topic < topics; topic++) {
      load = load.plus(place(nodes, load, count, 3));
    }

    for (int dead : nodes) {
      int fairShare = load.leadersOn(dead) / (nodeCount - 1);
      for (int heir : nodes) {
        if (heir != dead) {
          assertThat(load.successions(dead, heir)).isBetween(fairShare - 2, fairShare + 2);
        }
      }
    }
  }

  @Test
  void partitionsThatAreAddedOneByOneKeepTheirTopicEven() {
    List<Integer> nodes = nodes(3);
    Load others = Load.NONE.plus(Collections.nCopies(50, List.of(1)));
    Load topic = Load.NONE;
    for (int count = 1; count <= 9; count++) {
      Placement placement = new Placement(nodes, others, topic, NO_LIMIT);
      topic = topic.plus(placement.place(1, 1).orElseThrow());
    }

    assertThat(nodes).map(topic::leadersOn).containsExactly(3, 3, 3);
  }

  @Test
  void aNewTopicFillsTheGapThatADeletedOneLeft() {
    Load load =
        Load.NONE.plus(List.of(List.of(1), List.of(2), List.of(3))).minus(List.of(List.of(2)));

    assertThat(place(nodes(3), load, 1, 1)).containsExactly(List.of(2));
  }

  @Test
  void theLastPlacesAreUsedEvenIfThatIsUneven() {
    Load load = Load.NONE.plus(Collections.nCopies(90, List.of(1, 2)));
    Placement placement = new Placement(nodes(3), load, Load.NONE, 100);

    Load full = load.plus(placement.place(20, 2).orElseThrow());

    assertThat(nodes(3)).map(full::replicasOn).containsExactly(100, 100, 20);
    assertThat(placement.place(21, 2)).isEmpty();
  }

  @Test
  void whatCannotFitIsRefusedWithoutTrying() {
    Placement placement = new Placement(nodes(3), Load.NONE, Load.NONE, 100);

    assertThat(placement.place(Integer.MAX_VALUE, 3)).isEmpty();
    assertThat(placement.place(1, 4)).isEmpty();
  }

  private static List<List<Integer>> place(List<Integer> nodes, Load load, int count, int factor) {
    Optional<List<List<Integer>>> placed =
        new Placement(nodes, load, Load.NONE, NO_LIMIT).place(count, factor);
    return placed.orElseThrow();
  }

  private static List<Integer> nodes(int count) {
    return IntStream.rangeClosed(1, count).boxed().toList();
  }

  private static int spread(List<Integer> nodes, ToIntFunction<Integer> amount) {
    IntSummaryStatistics amounts = nodes.stream().mapToInt(amount).summaryStatistics();
    return amounts.getMax() - amounts.getMin();
  }
}
