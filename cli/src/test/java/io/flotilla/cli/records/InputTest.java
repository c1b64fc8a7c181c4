package io.flotilla.cli.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** From the bytes of a file, as people save it, to records. */
class InputTest {
  private static final String COPY =
      "{\"topic\":\"t\",\"partition\":2,\"offset\":0,\"timestamp\":5,\"key\":null,\"value\":\"v\"}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a\né\n",
        "a\r\né\r\n",
        "a\ré\r",
        "a\né",
        "\uFEFFa\n\uFEFFé\n",
        "\n\r\na\n \t\né\n\n"
      })
  void lineEndsMarksAndEmptyLinesAreNoPartOfText(String file) throws IOException {
    assertThat(read(file)).extracting(InputTest::value).containsExactly("a", "é");
  }

  @Test
  void linesMayCrossTheBufferAndOutgrowIt() throws IOException {
    Random random = new Random(3);
    List<String> lines =
        random.ints(60, 1, 200_000).mapToObj(length -> ("" + length % 10).repeat(length)).toList();

    assertThat(read(String.join("\r\n", lines))).extracting(InputTest::value).isEqualTo(lines);
  }

  @Test
  void otherEncodingsAreRefusedUnlessTheBytesAreWanted() throws IOException {
    for (byte[] file :
        List.of("é".getBytes(ISO_8859_1), "a".getBytes(UTF_16), "a".getBytes(UTF_16LE))) {
      assertThatThrownBy(() -> read(file)).hasMessageContaining("is not UTF-8");
    }
    assertThat(read(new byte[] {-1, '\r', '\n', '\n', 0}, "-i", "raw"))
        .extracting(NewRecord::value)
        .containsExactly(new byte[] {-1, '\r'}, new byte[0], new byte[] {0});
  }

  @Test
  void jsonIsTakenApartOnlyIfItIsAskedForOrComesFromConsume() throws IOException {
    String event = "{\"key\":\"k\",\"value\":\"v\"}";

    assertThat(value(read(event).get(0))).isEqualTo(event);
    assertThat(value(read(event, "-i", "JSON").get(0))).isEqualTo("v");
    assertThat(value(read(COPY).get(0))).isEqualTo("v");
    assertThat(value(read(COPY, "-i", "text").get(0))).isEqualTo(COPY);
  }

  @Test
  void aPartitionIsAnOrderUnlessItOnlySaysWhereACopyCameFrom() throws IOException {
    assertThat(read("{\"partition\":1,\"value\":null}", "-i", "json").get(0).partition())
        .hasValue(1);
    assertThat(read(COPY).get(0).partition()).isEmpty();
    assertThat(read(COPY, "--keep-partitions").get(0).partition()).hasValue(2);
  }

  @Test
  void nestedJsonIsKeptAsItIsWritten() throws IOException {
    NewRecord record =
        read(
                " {\"key\":1.50, \"headers\":{\"é\":\"x\"}, \"value\": {\"a\": [1e3, \"}\"]} } ",
                "-i",
                "json",
                "-H",
                "h=")
            .get(0);

    assertThat(record.key()).asString(UTF_8).isEqualTo("1.50");
    assertThat(value(record)).isEqualTo("{\"a\": [1e3, \"}\"]}");
    assertThat(record.headers()).map(Header::toString).containsExactly("é=x", "h=");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"value":"v",}                         | is not valid JSON at column 14
          {'value':'v'}                          | is not valid JSON at column 2
          {                                      | each record must be on one line
          {"value":1,                            | each record must be on one line
          [{"value":"v"}]                        | is not a JSON object
          {"value":"v"} {"value":"w"}            | goes on after
          {"key":"k"}                            | has no "value"
          {"Value":"v"}                          | has the field "Value"
          {"value":"v","value_base64":"dg=="}    | has "value" twice
          {"value_base64":"!"}                   | is not Base64
          {"value":"\\ud83d"}                    | half of a surrogate pair
          {"value":"v","timestamp":"2026-01-01"} | not milliseconds since 1970
          {"value":"v","timestamp":1779010200}   | looks like seconds
          {"value":"v","partition":1.5}          | not a number from 0 up
          {"value":"v","headers":["h"]}          | "headers" that are not like
          {"value":"v","headers":[{"key":"h"}]}  | "headers" that are not like
          """)
  void badJsonIsRefusedWithItsCause(String line, String words) {
    assertThatThrownBy(() -> read(line, "-i", "json"))
        .isInstanceOf(BadLine.class)
        .hasMessageContaining(words);
  }

  private static List<NewRecord> read(String file, String... options) throws IOException {
    return read(file.getBytes(UTF_8), options);
  }

  private static List<NewRecord> read(byte[] file, String... options) throws IOException {
    Input input = new Input();
    new CommandLine(input).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(options);
    input.check();
    Lines lines = input.linesOf(new ByteArrayInputStream(file));
    List<NewRecord> records = new ArrayList<>();
    for (byte[] line = lines.next(); line != null; line = lines.next()) {
      Optional.ofNullable(input.record("t", line)).ifPresent(records::add);
    }
    return records;
  }

  private static String value(NewRecord record) {
    return new String(record.value(), UTF_8);
  }
}
