package io.flotilla.chaos.history;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams a history from a file, one line in memory at a time. */
public final class HistoryReader implements Closeable {
  /** Takes the events in their order, and may throw {@link InconsistentEventException}. */
  @FunctionalInterface
  public interface Listener {
    void on(long timeMicros, Event event) throws IOException;
  }

  /** Every line is a number and a body: the format and the header, or a time and an event. */
  private record Line(long number, Object body) {}

  private static final Map<String, ObjectReader> BODIES = bodyReaders();

  private final Path file;
  private final JsonParser json;
  private final Header header;
  private long lineNumber = 1;

  private HistoryReader(Path file, JsonParser json) throws IOException {
    this.file = file;
    this.json = json;
    Line first = nextLine(JsonLines.FORMAT);
    if (first == null || !(first.body() instanceof Header found)) {
      throw malformed("a history starts with its header");
    }
    if (first.number() != JsonLines.VERSION) {
      throw malformed("this version reads format " + JsonLines.VERSION + ", not " + first.number());
    }
    this.header = found;
  }

  /**
   * Opens a history and reads its header.
   *
   * @throws IOException with a sentence for the user
   */
  public static HistoryReader open(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IOException("There is no readable history file at " + file + ".");
    }
    JsonParser json = JsonLines.MAPPER.createParser(file.toFile());
    try {
      return new HistoryReader(file, json);
    } catch (IOException e) {
      json.close();
      throw e;
    }
  }

  public Header header() {
    return header;
  }

  /**
   * Gives every event to a listener.
   *
   * @return the time at which the history ends, in microseconds
   */
  public long replay(Listener listener) throws IOException {
    long previousMicros = 0;
    for (Line line = nextLine(JsonLines.TIME); line != null; line = nextLine(JsonLines.TIME)) {
      if (line.number() < previousMicros || line.number() > JsonLines.MAX_MICROS) {
        throw malformed("the time " + line.number() + " cannot follow " + previousMicros);
      }
      previousMicros = line.number();
      if (line.body() instanceof JsonLines.End) {
        if (nextLine(JsonLines.TIME) != null) {
          throw malformed("the history goes on after its \"end\" line");
        }
        return previousMicros;
      }
      if (!(line.body() instanceof Event event)) {
        throw malformed("a history has only one header");
      }
      try {
        listener.on(previousMicros, event);
      } catch (InconsistentEventException e) {
        throw malformed(String.valueOf(e.getMessage()));
      }
    }
    throw malformed("the history is cut short, with no \"end\" line after this one");
  }

  @Override
  public void close() throws IOException {
    json.close();
  }

  private @Nullable Line nextLine(String numberName) throws IOException {
    boolean begun = false;
    try {
      if (json.nextToken() == null) {
        return null;
      }
      begun = true;
      lineNumber = json.currentTokenLocation().getLineNr();
      return readFields(numberName);
    } catch (JsonProcessingException | CharConversionException e) {
      if (!begun) {
        lineNumber = json.currentLocation().getLineNr();
      }
      // Jackson has several errors for the end of the input, so ask where it stopped.
      if (begun && json.currentLocation().getByteOffset() >= Files.size(file)) {
        throw malformed("the history is cut short in the middle of this line");
      }
      throw malformed(JsonProblems.explain(e));
    }
  }

  private Line readFields(String numberName) throws IOException {
    Long number = null;
    Object body = null;
    if (!json.hasToken(JsonToken.START_OBJECT)) {
      throw malformed(JsonProblems.NOT_AN_OBJECT);
    }
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      ObjectReader reader = BODIES.get(name);
      if (name.equals(numberName)) {
        if (token != JsonToken.VALUE_NUMBER_INT) {
          throw malformed("the field \"" + name + "\" must be a whole number");
        }
        number = json.getLongValue();
      } else if (reader != null && body == null) {
        if (token != JsonToken.START_OBJECT) {
          throw malformed("the field \"" + name + "\" must be an object");
        }
        body = reader.readValue(json);
      } else {
        throw malformed(expected(numberName) + ", but found \"" + name + "\"");
      }
    }
    if (number == null || body == null) {
      throw malformed(expected(numberName));
    }
    return new Line(number, body);
  }

  private static String expected(String numberName) {
    String body = numberName.equals(JsonLines.FORMAT) ? "the header" : "one known event";
    return "expected a whole number named \"" + numberName + "\" and " + body;
  }

  private MalformedHistoryException malformed(String problem) {
    return new MalformedHistoryException(file, lineNumber, problem);
  }

  private static Map<String, ObjectReader> bodyReaders() {
    Map<String, ObjectReader> readers = new HashMap<>();
    JsonLines.NAMES.forEach((type, name) -> readers.put(name, JsonLines.MAPPER.readerFor(type)));
    return readers;
  }
}
