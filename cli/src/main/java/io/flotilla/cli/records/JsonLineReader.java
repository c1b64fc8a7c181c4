package io.flotilla.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one JSON line as a record. It refuses what it does not know, and so drops nothing. */
final class JsonLineReader {
  private static final int DIGITS_OF_SECONDS = 10;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Lines.MAX_BYTES).build())
          .build();

  private final String line;
  private final JsonParser json;

  private JsonLineReader(String line, JsonParser json) {
    this.line = line;
    this.json = json;
  }

  /**
   * @param keepPartition whether a copy goes to the partition that it came from. A line is a copy
   *     if it has an offset; in any other, the partition is an order.
   */
  static NewRecord read(String line, String topic, boolean keepPartition) throws IOException {
    try (JsonParser json = JSON.createParser(line)) {
      return new JsonLineReader(line, json).record(topic, keepPartition);
    } catch (JsonProcessingException e) {
      if (e.getOriginalMessage().startsWith("Unexpected end-of-input")) {
        throw new BadLine("ends in the middle of its JSON: each record must be on one line");
      }
      String where = e.getLocation() == null ? "" : " at column " + e.getLocation().getColumnNr();
      throw new BadLine(
          "is not valid JSON" + where + ": " + e.getOriginalMessage().split(" \\(|:", 2)[0]);
    }
  }

  private NewRecord record(String topic, boolean keepPartition) throws IOException {
    if (json.nextToken() != JsonToken.START_OBJECT) {
      throw new BadLine("is not a JSON object, like {\"key\":\"k\",\"value\":\"v\"}");
    }
    Set<String> seen = new HashSet<>();
    byte[] key = null;
    byte[] value = null;
    List<Header> headers = List.of();
    long timestamp = -1;
    long partition = -1;
    for (String field = nextField(seen); field != null; field = nextField(seen)) {
      switch (field) {
        case "key", "key_base64" -> key = bytes(field);
        case "value", "value_base64" -> value = bytes(field);
        case "headers" -> headers = headers();
        case "timestamp" -> timestamp = number(field, Long.MAX_VALUE);
        case "partition" -> partition = number(field, Integer.MAX_VALUE);
        case "topic", "offset" -> json.skipChildren();
        default ->
            throw new BadLine(
                "has the field \"%s\", which a record lacks: to send whole lines, use --input text"
                    .formatted(field));
      }
    }
    if (json.nextToken() != null) {
      throw new BadLine("goes on after its JSON object: each record needs a line of its own");
    }
    if (!seen.contains("value")) {
      throw new BadLine("has no \"value\": write \"value\":null if it should have none");
    }
    boolean copy = seen.contains("offset");
    // As milliseconds that is January 1970, and retention would delete the record at once.
    if (!copy && Long.toString(timestamp).length() == DIGITS_OF_SECONDS) {
      throw new BadLine(
          "has the timestamp " + timestamp + ", which looks like seconds: give milliseconds");
    }
    NewRecord record = NewRecord.of(topic, value).withKey(key).withHeaders(headers);
    if (partition >= 0 && (keepPartition || !copy)) {
      record = record.withPartition((int) partition);
    }
    return timestamp < 0 ? record : record.withTimestamp(Instant.ofEpochMilli(timestamp));
  }

  /** Moves to the value of the object's next field, and returns its name; or null at the end. */
  private @Nullable String nextField(Set<String> seen) throws IOException {
    String field = json.nextFieldName();
    if (field != null) {
      String plain = field.replace(JsonLineWriter.BASE64, "");
      if (!seen.add(plain)) {
        throw new BadLine("has \"" + plain + "\" twice");
      }
      json.nextToken();
    }
    return field;
  }

  /** A list of names and values, in which a name may repeat; or, more simply, an object. */
  private List<Header> headers() throws IOException {
    List<Header> headers = new ArrayList<>();
    switch (json.currentToken()) {
      case START_ARRAY -> {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          headers.add(header());
        }
      }
      case START_OBJECT -> {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
          json.nextToken();
          headers.add(new Header(name, bytes("headers")));
        }
      }
      case VALUE_NULL -> {}
      default -> throw badHeader();
    }
    return headers;
  }

  private Header header() throws IOException {
    Set<String> seen = new HashSet<>();
    String name = null;
    byte[] value = null;
    for (String field = nextField(seen); field != null; field = nextField(seen)) {
      if (field.equals("name") && json.hasToken(JsonToken.VALUE_STRING)) {
        name = json.getText();
      } else if (field.equals("value") || field.equals("value_base64")) {
        value = bytes(field);
      } else {
        throw badHeader();
      }
    }
    if (name == null) {
      throw badHeader();
    }
    return new Header(name, value);
  }

  private static BadLine badHeader() {
    return new BadLine(
        "has \"headers\" that are not like [{\"name\":\"n\",\"value\":\"v\"}] or {\"n\":\"v\"}");
  }

  /** A string stands for its text, and any other JSON for itself, just as it is written. */
  private byte @Nullable [] bytes(String field) throws IOException {
    if (json.hasToken(JsonToken.VALUE_NULL)) {
      return null;
    }
    if (field.endsWith(JsonLineWriter.BASE64)) {
      try {
        return json.getBinaryValue();
      } catch (JsonProcessingException e) {
        throw new BadLine("has a \"" + field + "\" that is not Base64");
      }
    }
    if (json.currentToken().isStructStart()) {
      int from = (int) json.currentTokenLocation().getCharOffset();
      int to = (int) json.skipChildren().currentTokenLocation().getCharOffset() + 1;
      return line.substring(from, to).getBytes(UTF_8);
    }
    String text = json.getText();
    byte[] bytes = text.getBytes(UTF_8);
    if (!new String(bytes, UTF_8).equals(text)) {
      throw new BadLine(
          "has half of a surrogate pair in \"" + field + "\", which UTF-8 cannot hold");
    }
    return bytes;
  }

  /** Returns -1 for none. */
  private long number(String field, long most) throws IOException {
    if (json.hasToken(JsonToken.VALUE_NULL)) {
      return -1;
    }
    if (!json.hasToken(JsonToken.VALUE_NUMBER_INT)
        || json.getLongValue() < -1
        || json.getLongValue() > most) {
      String unit = field.equals("timestamp") ? "milliseconds since 1970" : "a number from 0 up";
      throw new BadLine("has the %s %s, which is not %s".formatted(field, json.getText(), unit));
    }
    return json.getLongValue();
  }
}
