package io.flotilla.node.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpSettingsTest {
  @Test
  void httpStaysOnLoopbackTwoHundredAboveTheKafkaPort() {
    Settings settings =
        Settings.of(
            Map.of(
                "listeners",
                "PLAINTEXT://0.0.0.0:7000",
                "advertised.listeners",
                "PLAINTEXT://a:1"));

    assertThat(settings.httpBindAddress()).isEqualTo(new InetSocketAddress("127.0.0.1", 7200));
  }

  @Test
  void onEveryInterfaceItIsFoundUnderTheAdvertisedName() {
    Settings settings =
        Settings.of(Map.of("http.listener", ":8080", "advertised.listeners", "PLAINTEXT://a:1"));

    assertThat(settings.httpAddress()).isEqualTo("a:8080");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      http.port          | 9192           | Two listeners have the port 9192
      port               | 65400          | set http.port
      http.listener      | http://a:9292  | like 0.0.0.0:9292
      http.allowed.hosts | a.example:9292 | with no port
      """)
  void aValueThatCannotWorkIsRefused(String key, String value, String cause) {
    assertThatThrownBy(() -> Settings.of(Map.of(key, value)))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(cause);
  }
}
