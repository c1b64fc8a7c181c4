package io.flotilla.node.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.flotilla.log.HostConfig;
import io.flotilla.node.settings.SettingValue.Source;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @Test
  void withNoSettingsANodeIsAClusterOfOneOnLoopback() {
    Settings settings = Settings.of(Map.of());

    assertThat(settings.listeners())
        .containsExactly(
            new Listener("PLAINTEXT", new InetSocketAddress("127.0.0.1", 9092), "127.0.0.1", 9092));
    assertThat(settings.hostConfig().founders()).containsOnlyKeys(1);
    assertThat(settings.notices()).isEmpty();
  }

  @Test
  void topicsGetThreeReplicasUnlessThereAreFewerNodesOrASetting() {
    assertThat(Settings.of(Map.of()).defaultReplicationFactor(5)).isEqualTo(3);
    assertThat(Settings.of(Map.of()).defaultReplicationFactor(2)).isEqualTo(2);
    assertThat(of("default.replication.factor=5").defaultReplicationFactor(3)).isEqualTo(5);
  }

  @Test
  void theHostGetsEachOfItsSettings() {
    HostConfig host =
        of("broker.id=0 cluster.peers=0@localhost:7000,1@[::1] election.timeout.ms=500"
                + " replica.lag.time.max.ms=600 producer.id.expiration.ms=700 log.scrub.interval.ms=800"
                + " log.retention.check.interval.ms=900 log.cleaner.backoff.ms=1000"
                + " log.cleaner.dedupe.buffer.size=204800 journal.file.bytes=65536"
                + " disk.reserved.bytes=9 log.dir=data,/disk2/data,")
            .hostConfig();

    assertThat(host)
        .isEqualTo(
            new HostConfig(
                0,
                List.of(Path.of("data").toAbsolutePath(), Path.of("/disk2/data")),
                new InetSocketAddress("localhost", 7000),
                Map.of(
                    0, InetSocketAddress.createUnresolved("localhost", 7000),
                    1, InetSocketAddress.createUnresolved("::1", 9392)),
                Duration.ofMillis(500),
                Duration.ofMillis(600),
                Duration.ofMillis(700),
                Duration.ofMillis(800),
                Duration.ofMillis(900),
                Duration.ofMillis(1000),
                204_800,
                65_536,
                9));
  }

  @Test
  void aNodeCanListenForPeersOnAnotherAddressThanTheyDial() {
    assertThat(of("cluster.peers=1@a.invalid,2@b.invalid peer.listener=0.0.0.0:7000").hostConfig())
        .extracting(HostConfig::bindAddress)
        .isEqualTo(new InetSocketAddress("0.0.0.0", 7000));
  }

  @Test
  void eachPlaintextListenerHasItsOwnAdvertisedAddressAndTheControllersIsDropped() {
    Settings settings =
        of(
            "listeners=inside://0.0.0.0:1,CONTROLLER://:2,OUTSIDE://:3"
                + " advertised.listeners=INSIDE://node1:1,OUTSIDE://[::1]:33,CONTROLLER://node1:2"
                + " listener.security.protocol.map=INSIDE:plaintext,OUTSIDE:PLAINTEXT,SSL:SSL");

    assertThat(settings.listeners())
        .extracting(Listener::name, it -> it.bindAddress().getPort(), Listener::advertisedAddress)
        .containsExactly(tuple("INSIDE", 1, "node1:1"), tuple("OUTSIDE", 3, "[::1]:33"));
  }

  @Test
  void portMovesTheOnlyListenerAndSaysSo() {
    Settings settings =
        of("port=9094 listeners=PLAINTEXT://:9092 advertised.listeners=PLAINTEXT://node1:9092");

    assertThat(settings.listeners().get(0).bindAddress().getPort()).isEqualTo(9094);
    assertThat(settings.listeners().get(0).advertisedAddress()).isEqualTo("node1:9094");
    assertThat(settings.notices())
        .containsExactly("port=9094 replaces the port 9092 in listeners.");
  }

  @Test
  void copiesThatDifferOnlyInPortDoNotAllAdvertiseTheFirst() {
    Settings settings = of("port=9094 advertised.listeners=PLAINTEXT://localhost:9092");

    assertThat(settings.listeners().get(0).bindAddress().getPort()).isEqualTo(9094);
    assertThat(settings.listeners().get(0).advertisedAddress()).isEqualTo("localhost:9094");
    assertThat(settings.notices())
        .containsExactly("port=9094 replaces the port 9092 in advertised.listeners.");
    assertThat(of("port=9094").notices()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "advertised.listeners=PLAINTEXT://node1:9092",
        "cluster.peers=1@node1,2@node2 peer.listener=:7000"
      })
  void aNodeThatIsMeantForOtherMachinesButListensOnLoopbackSaysSo(String keys) {
    assertThat(of(keys).notices())
        .singleElement()
        .asString()
        .endsWith("add listeners=PLAINTEXT://:9092");
    assertThat(of(keys + " listeners=PLAINTEXT://127.0.0.1:9092").notices()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0.0.0.0", "[::]"})
  void aListenerOnEveryInterfaceAdvertisesTheMachinesName(String host) throws Exception {
    Listener listener = of("listeners=PLAINTEXT://" + host + ":9092").listeners().get(0);

    assertThat(listener.bindAddress().getAddress().isAnyLocalAddress()).isTrue();
    assertThat(listener.advertisedHost())
        .isEqualTo(InetAddress.getLocalHost().getCanonicalHostName());
  }

  @Test
  void keysThatMeanNothingAreListedOnceWithoutTheirValues() {
    Settings settings = of("ssl.key.password=hunter2 num.io.threads=8 log.cleaner.enable=true");

    assertThat(settings.notices())
        .singleElement()
        .asString()
        .endsWith(": log.cleaner.enable, num.io.threads, ssl.key.password.")
        .doesNotContain("hunter2");
    assertThat(settings.describe()).noneMatch(value -> value.name().startsWith("ssl"));
  }

  @Test
  void describesEachValueWithItsSource() {
    assertThat(of("auto.create.topics.enable=FALSE port=7").describe())
        .extracting(SettingValue::name, SettingValue::value, SettingValue::source)
        .contains(
            tuple("auto.create.topics.enable", "false", Source.NODE),
            tuple("num.partitions", "1", Source.DEFAULT),
            tuple("listeners", "PLAINTEXT://127.0.0.1:7", Source.DEFAULT));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          broker.id=0 zookeeper.connect=z           | 0@127.0.0.1:9392,1@127.0.0.1:9393,2@127.0.0.1:9394
          broker.id=2 port=9094 zookeeper.connect=z | 0@127.0.0.1:9392,1@127.0.0.1:9393,2@127.0.0.1:9394
          broker.id=2 port=9093 zookeeper.connect=z | 1@127.0.0.1:9392,2@127.0.0.1:9393,3@127.0.0.1:9394
          advertised.listeners=PLAINTEXT://a:9092 zookeeper.connect=z | 1@a:9392,2@HOST2:9392,3@HOST3:9392
          controller.quorum.voters=1@localhost:19093,2@b:19093        | 1@localhost:19093,2@b:19093
          """)
  void aFileForAKafkaClusterGetsTheLineToAdd(String keys, String peers) {
    assertThatExceptionOfType(SettingsException.class)
        .isThrownBy(() -> of(keys))
        .withMessageEndingWith(" cluster.peers=" + peers);

    assertThat(of(keys + " peer.listener=:7000 cluster.peers=" + peers).hostConfig().founders())
        .hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "refused-settings.csv", delimiter = '|', quoteCharacter = '`')
  void refusesInOneSentenceThatNamesTheCause(String keys, String cause) {
    assertThatExceptionOfType(SettingsException.class)
        .isThrownBy(() -> of(keys))
        .withMessageContaining(cause)
        .withMessageNotContaining(". ");
  }

  @Test
  void aValueCannotForgeALineOfTheLog() {
    assertThatExceptionOfType(SettingsException.class)
        .isThrownBy(() -> Settings.of(Map.of("port", "1\nINFO all is well")))
        .withMessageNotContaining("\n");
  }

  static Settings of(String keys) {
    Map<String, String> map = new HashMap<>();
    for (String pair : keys.split(" ")) {
      map.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
    }
    return Settings.of(map);
  }
}
