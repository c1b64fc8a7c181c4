package io.flotilla.chaos.client;

import io.flotilla.chaos.history.Event;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Turns what a poll returns into a history's runs. */
final class Runs {
  private Runs() {}

  static List<Event.Run> of(ConsumerRecords<Long, Long> records, Routine routine) {
    List<Event.Run> runs = new ArrayList<>();
    for (ConsumerRecord<Long, Long> record : records) {
      Event.Run.append(runs, record.partition(), record.offset(), routine.valueOf(record));
    }
    return runs;
  }
}
