package com.example.orders;

import io.flotilla.client.Consumer;
import io.flotilla.client.ConsumerOptions;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.StoredRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A queue of orders: a shop places them, and a kitchen takes them. */
public final class Orders implements AutoCloseable {
  private static final String TOPIC = "orders";

  private final Producer shop;
  private final Consumer kitchen;

  public Orders(FlotillaClient client) {
    shop = client.producer();
    kitchen = client.consumer(ConsumerOptions.inGroup("kitchen"));
    kitchen.subscribe(TOPIC);
  }

  /** Returns once a majority of the nodes has the order on disk. A customer's stay in order. */
  public void place(String customer, String dish) {
    shop.send(NewRecord.of(TOPIC, dish).withKey(customer));
  }

  /** The next dishes to cook, or none if no order arrives in time. */
  public List<String> take(Duration patience) {
    List<String> dishes = new ArrayList<>();
    for (StoredRecord order : kitchen.poll(patience)) {
      dishes.add(order.text());
    }
    return dishes;
  }

  @Override
  public void close() {
    kitchen.close();
    shop.close();
  }
}
