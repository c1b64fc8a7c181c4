package io.flotilla.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.cli.console.WrongUsage;
import io.flotilla.client.NewRecord;
import io.flotilla.client.StoredRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** The bytes between a key and its value, on a line. */
final class Separator {
  static final String OPTION = "--key-separator";

  private final String given;
  private final byte[] bytes;

  /** A tab is hard to type in a shell, so {@code \t} stands for it. */
  Separator(String given) {
    if (given.isEmpty()) {
      throw new WrongUsage(OPTION + " cannot be empty");
    }
    this.given = given;
    bytes = given.replace("\\t", "\t").getBytes(UTF_8);
  }

  /** Splits at its first occurrence. An empty key is none, as it is when a line is written. */
  NewRecord split(String topic, byte[] line) {
    for (int at = 0; at + bytes.length <= line.length; at++) {
      if (line[at] == bytes[0]
          && Arrays.equals(line, at, at + bytes.length, bytes, 0, bytes.length)) {
        return NewRecord.of(topic, Arrays.copyOfRange(line, at + bytes.length, line.length))
            .withKey(at == 0 ? null : Arrays.copyOf(line, at));
      }
    }
    throw new BadLine("has no '" + given + "' between a key and a value");
  }

  void writeKey(StoredRecord record, OutputStream out) throws IOException {
    byte[] key = record.key();
    if (key != null) {
      out.write(key);
    }
    out.write(bytes);
  }
}
