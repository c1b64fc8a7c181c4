package io.flotilla.cli.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.flotilla.client.Header;
import io.flotilla.client.StoredRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes records as JSON Lines, from which {@link JsonLineReader} gets the same bytes back. */
final class JsonLineWriter {
  static final String BASE64 = "_base64";

  /** How each line starts, which no other program's lines are likely to. */
  private static final Pattern OPENING =
      Pattern.compile(
          "\\s*\\{\\s*\"topic\":\\s*\"[\\w.-]+\",\\s*\"partition\":\\s*\\d+,\\s*\"offset\":\\s*\\d+,"
              + "\\s*\"timestamp\":\\s*-?\\d+,\\s*\"key(_base64)?\":");

  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private JsonLineWriter() {}

  static boolean wrote(String line) {
    return OPENING.matcher(line).lookingAt();
  }

  static void write(List<StoredRecord> records, OutputStream out) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      for (StoredRecord record : records) {
        write(record, json);
        json.writeRaw('\n');
      }
    }
  }

  private static void write(StoredRecord record, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("topic", record.partition().topic());
    json.writeNumberField("partition", record.partition().partition());
    json.writeNumberField("offset", record.offset());
    json.writeNumberField("timestamp", record.timestampMillis());
    writeBytes("key", record.key(), json);
    writeBytes("value", record.value(), json);
    json.writeArrayFieldStart("headers");
    for (Header header : record.headers()) {
      json.writeStartObject();
      json.writeStringField("name", header.name());
      writeBytes("value", header.value(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void writeBytes(String field, byte @Nullable [] bytes, JsonGenerator json)
      throws IOException {
    if (bytes == null) {
      json.writeNullField(field);
      return;
    }
    String text = Utf8.decode(bytes);
    if (text == null) {
      json.writeBinaryField(field + BASE64, bytes);
    } else {
      json.writeStringField(field, text);
    }
  }
}
