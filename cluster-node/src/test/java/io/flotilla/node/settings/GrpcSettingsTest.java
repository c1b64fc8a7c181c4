package io.flotilla.node.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcSettingsTest {
  @Test
  void grpcStaysOnLoopbackAHundredAboveTheKafkaPort() {
    Settings settings =
        Settings.of(
            Map.of(
                "listeners",
                "PLAINTEXT://0.0.0.0:7000",
                "advertised.listeners",
                "PLAINTEXT://a:1"));

    assertThat(settings.grpcListeners())
        .containsExactly(
            new Listener("GRPC", new InetSocketAddress("127.0.0.1", 7100), "127.0.0.1", 7100));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          grpc.port | 9092 | Two listeners have the port 9092
          port | 65500 | set grpc.port
          grpc.listeners | localhost:9192 | like GRPC://host:9192
          grpc.advertised.listeners | HOST://localhost:9192 | names HOST, which is not in grpc.listeners
          grpc.advertised.listeners | GRPC://0.0.0.0:9192 | grpc.advertised.listeners has 0.0.0.0:9192
          """)
  void aListenerThatCannotWorkIsRefused(String key, String value, String cause) {
    assertThatThrownBy(() -> Settings.of(Map.of(key, value)))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(cause);
  }
}
