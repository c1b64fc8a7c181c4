package io.flotilla.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.v1.CommonProto.Failure;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  @Test
  void addressesMayHaveSpacesAndAStrayComma() {
    assertThat(ClientOptions.of(" node-1:9192 ,[::1]:9193,\r\n").bootstrap())
        .containsExactly("node-1:9192", "[::1]:9193");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "localhost", "localhost:0", "localhost:70000", "http://localhost:9192"})
  void whatIsNoAddressIsRefusedWithAnExample(String bootstrap) {
    assertThatThrownBy(() -> ClientOptions.of(bootstrap))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageEndingWith("like localhost:9192.");
  }

  @Test
  void optionsThatContradictEachOtherAreRefused() {
    assertThatThrownBy(() -> ConsumerOptions.alone().withAutoCommit(true))
        .hasMessageContaining("name of a group");
    assertThatThrownBy(() -> ProducerOptions.defaults().withLinger(Duration.ofHours(1)))
        .hasMessageContaining("delivery timeout");
  }

  @Test
  void everyReasonOfTheContractHasItsOwnInTheClient() {
    assertThat(Stream.of(FlotillaException.Reason.values()).map(Enum::name))
        .containsAll(
            Failure.Reason.getDescriptor().getValues().stream().map(it -> it.getName()).toList());
  }
}
