package com.example.orders;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.flotilla.client.FlotillaClient;
import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.FlotillaExtension;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OrdersTest {
  @RegisterExtension static final FlotillaExtension FLOTILLA = FlotillaExtension.withNodes(3);

  @Test
  void anOrderSurvivesTheCrashOfANode(FlotillaClient client, EmbeddedCluster cluster) {
    try (Orders orders = new Orders(client)) {
      orders.place("ada", "soup");

      cluster.halt(1);

      assertEquals(List.of("soup"), orders.take(Duration.ofSeconds(60)));
    }
  }
}
