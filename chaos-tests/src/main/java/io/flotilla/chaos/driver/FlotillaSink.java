package io.flotilla.chaos.driver;

import io.flotilla.chaos.history.Event;
import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.FlotillaException;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import java.util.function.Consumer;

/**
 * Flotilla's producer. It gives up on a record sooner than many faults end, at every ack level,
 * since it promises even then to write nothing twice, and to say whether the record was refused.
 */
final class FlotillaSink implements Sink {
  private final Load load;
  private final FlotillaClient client;
  private final Producer producer;

  FlotillaSink(Load load, FlotillaClient client) {
    this.load = load;
    this.client = client;
    Acks acks =
        switch (load.acks()) {
          case NONE -> Acks.NONE;
          case LEADER -> Acks.LEADER;
          case ALL -> Acks.ALL;
        };
    producer =
        client.producer(
            ProducerOptions.defaults()
                .withAcks(acks)
                .withDeliveryTimeout(load.requestTimeout().multipliedBy(2)));
  }

  @Override
  public void send(Event.Send send, Content content, Consumer<Event> onEnd) {
    NewRecord record =
        NewRecord.of(load.topic(), content.valueBytes())
            .withKey(content.keyBytes())
            .withPartition(send.key());
    producer
        .sendAsync(
            content.tag().isEmpty() ? record : record.withHeader(Content.HEADER, content.tag()))
        .whenComplete(
            (receipt, error) ->
                onEnd.accept(
                    error == null
                        ? new Event.SendOk(send.value(), receipt.offset())
                        : outcome(send.value(), (FlotillaException) error)));
  }

  /** Takes the client at its word, so that the checker can hold it to that. */
  static Event outcome(long value, FlotillaException error) {
    return error.isOutcomeUnknown()
        ? new Event.SendInfo(value, error.reason().name())
        : new Event.SendFail(value, error.reason().name());
  }

  @Override
  public void close() {
    client.close();
  }
}
