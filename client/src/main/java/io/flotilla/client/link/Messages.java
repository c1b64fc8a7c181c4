package io.flotilla.client.link;

import static java.util.Objects.requireNonNull;

import io.flotilla.client.Place;
import io.flotilla.client.TopicPartition;
import io.flotilla.v1.CommonProto;
import io.flotilla.v1.CommonProto.PartitionRef;
import io.flotilla.v1.GroupsProto.CommitOffsetsRequest;
import io.flotilla.v1.GroupsProto.GetOffsetsResponse;
import io.flotilla.v1.RecordsProto.FindOffsetsRequest;
import io.flotilla.v1.RecordsProto.FindOffsetsResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The contract's forms of the values that several kinds of call carry. */
public final class Messages {
  private Messages() {}

  public static PartitionRef refOf(TopicPartition partition) {
    return refOf(partition, "");
  }

  /** With an id, a newer topic of the same name is not taken for this one. */
  public static PartitionRef refOf(TopicPartition partition, String topicId) {
    return PartitionRef.newBuilder()
        .setTopic(partition.topic())
        .setPartition(partition.partition())
        .setTopicId(topicId)
        .build();
  }

  public static TopicPartition partitionOf(PartitionRef ref) {
    return new TopicPartition(ref.getTopic(), ref.getPartition());
  }

  /** No partitions stands for all. */
  public static FindOffsetsRequest findOffsets(
      String topic, List<Integer> partitions, Place place) {
    FindOffsetsRequest.Builder request =
        FindOffsetsRequest.newBuilder().setTopic(topic).addAllPartitions(partitions);
    CommonProto.Place.Builder wanted = request.getPlaceBuilder();
    if (requireNonNull(place, "place") instanceof Place.Offset at) {
      wanted.setOffset(at.offset());
    } else if (place instanceof Place.Time at) {
      Instant time = at.time();
      wanted.getTimeBuilder().setSeconds(time.getEpochSecond()).setNanos(time.getNano());
    } else {
      wanted.setEdge(
          place == Place.Edge.END ? CommonProto.Place.Edge.END : CommonProto.Place.Edge.BEGINNING);
    }
    return request.build();
  }

  public static CommitOffsetsRequest.Builder commit(
      String group,
      Map<TopicPartition, Long> offsets,
      Function<TopicPartition, PartitionRef> refs) {
    CommitOffsetsRequest.Builder request = CommitOffsetsRequest.newBuilder().setGroup(group);
    offsets.forEach(
        (partition, offset) -> {
          if (offset < 0) {
            throw new IllegalArgumentException("The offset for " + partition + " is negative.");
          }
          request.addOffsetsBuilder().setPartition(refs.apply(partition)).setOffset(offset);
        });
    return request;
  }

  public static SortedMap<TopicPartition, Long> offsetsOf(GetOffsetsResponse response) {
    SortedMap<TopicPartition, Long> offsets = new TreeMap<>();
    response
        .getOffsetsList()
        .forEach(it -> offsets.put(partitionOf(it.getPartition()), it.getOffset()));
    return offsets;
  }

  public static SortedMap<TopicPartition, Long> offsetsOf(
      String topic, FindOffsetsResponse response) {
    SortedMap<TopicPartition, Long> offsets = new TreeMap<>();
    response
        .getOffsetsMap()
        .forEach((index, offset) -> offsets.put(new TopicPartition(topic, index), offset));
    return offsets;
  }
}
