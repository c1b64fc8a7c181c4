package io.flotilla.node.cluster.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import io.flotilla.log.Member;
import io.flotilla.log.Restoration;
import io.flotilla.node.metadata.Entry;
import io.flotilla.node.metadata.Event;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What node 2 logs. */
class BulletinTest {
  private static final Topic ORDERS =
      new Topic(
          new UUID(0, 1),
          "orders",
          IntStream.range(0, 1000)
              .mapToObj(i -> new Partition(i, logOf(i), List.of(new Member(2, new UUID(0, 2)))))
              .toList(),
          Map.of());

  private final LeadershipNews news = new LeadershipNews(2);
  private final Bulletin bulletin = new Bulletin();
  private MetadataImage image =
      MetadataImage.EMPTY.apply(new Entry(0, List.of(new Event.TopicCreated(ORDERS))));

  @Test
  void aNewPartitionAndOtherNodesAffairsAreNoNews() {
    see(0, new Leadership(1, 2, List.of(2, 3)), new Leadership(1, 2, List.of(1, 2, 3)));
    see(
        1,
        new Leadership(1, 1, List.of(1, 2, 3)),
        Leadership.vacant(1),
        new Leadership(2, 3, List.of(2, 3)));

    assertThat(lines()).isEmpty();
  }

  @Test
  void eachElectionAndChangeOfTheIsrGetsOneLine() {
    see(
        0,
        new Leadership(1, 1, List.of(1, 2, 3)),
        Leadership.vacant(1),
        new Leadership(2, 2, List.of(2, 3)));
    see(0, new Leadership(2, 2, List.of(1, 2, 3)), new Leadership(2, 2, List.of(1, 2)));
    see(0, Leadership.vacant(2), new Leadership(3, 1, List.of(1, 2)));

    assertThat(lines())
        .containsExactly(
            "INFO orders-0 has elected this node, after node 1 (epoch 2, in sync [2, 3]).",
            "INFO orders-0 has node 1 in sync (epoch 2, in sync [1, 2, 3]).",
            "WARN orders-0 has node 3 out of sync (epoch 2, in sync [1, 2]).",
            "INFO orders-0 is no longer led by this node (epoch 2).");
    assertThat(lines()).isEmpty();
  }

  @Test
  void aFollowerThatLeftANewPartitionIsReportedWhenItReturns() {
    Leadership full = new Leadership(1, 2, List.of(1, 2, 3));
    see(0, full, new Leadership(1, 2, List.of(1, 2)), full);

    assertThat(lines()).hasSize(2).last().asString().contains("has node 3 in sync");
  }

  @Test
  void followersThatLeaveAgainEndOutOfSyncHoweverManyTheyAre() {
    Leadership full = new Leadership(1, 2, List.of(1, 2, 3));
    Leadership shrunk = new Leadership(1, 2, List.of(1, 2));
    IntStream.range(0, 1000).forEach(i -> see(i, full, shrunk, full, shrunk));

    assertThat(lines())
        .allMatch(it -> it.endsWith("992 more."))
        .satisfiesExactly(
            it -> assertThat(it).contains("node 3 out of sync"),
            it -> assertThat(it).contains("node 3 in sync"),
            it -> assertThat(it).contains("node 3 out of sync"));
  }

  @Test
  void aThousandOfflineReplicasTakeOneLine() {
    IntStream.range(0, 1000).forEach(i -> bulletin.add(News.offline(logOf(i), "/data failed.")));

    assertThat(lines())
        .singleElement()
        .asString()
        .startsWith("WARN orders-0 is offline on this node (/data failed). The same goes for");
  }

  @Test
  void aThousandFailoversTakeOneLine() {
    for (int i = 0; i < 1000; i++) {
      see(i, new Leadership(1, 1, List.of(1, 2, 3)), new Leadership(2, 2, List.of(2, 3)));
    }

    assertThat(lines())
        .singleElement()
        .asString()
        .endsWith("orders-6, orders-7 and 992 more.")
        .hasSizeLessThan(250);
  }

  @Test
  void repairsAreNamedAsFarAsTheMetadataCanAndDeletedPartitionsAreLeftOut() {
    image = image.apply(new Entry(1, List.of(new Event.TopicDeleted(ORDERS.id()))));
    Stream.of(logOf(5), MetadataImage.LOG_ID, logOf(1000))
        .forEach(log -> bulletin.add(News.of(log, Restoration.SEGMENT_MENDED)));

    assertThat(lines())
        .containsExactly(
            "INFO log-1001 is repaired, in one segment.",
            "INFO The metadata is repaired, in one segment.");
  }

  private void see(int partition, Leadership... changes) {
    Stream.of(changes).forEach(it -> news.changed(logOf(partition), it).forEach(bulletin::add));
  }

  private List<String> lines() {
    return bulletin.take(image).stream().map(line -> line.level() + " " + line.text()).toList();
  }

  private static LogId logOf(int partition) {
    return new LogId(partition + 1);
  }
}
