package io.flotilla.chaos.client;

import io.flotilla.chaos.history.Event;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** Turns what a poll returns into a history's runs. */
final class Runs {
  private Runs() {}

  static List<Event.Run> of(ConsumerRecords<Long, Long> records) {
    List<Event.Run> runs = new ArrayList<>();
    for (TopicPartition partition : records.partitions()) {
      List<Long> values = new ArrayList<>();
      long next = -1;
      for (ConsumerRecord<Long, Long> record : records.records(partition)) {
        if (record.offset() != next) {
          values = new ArrayList<>();
          runs.add(new Event.Run(partition.partition(), record.offset(), values));
        }
        values.add(record.value());
        next = record.offset() + 1;
      }
    }
    return runs;
  }
}
