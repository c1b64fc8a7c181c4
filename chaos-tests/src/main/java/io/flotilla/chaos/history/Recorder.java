package io.flotilla.chaos.history;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Streams a history to a file as JSON Lines. Any thread may record. Each event is stamped and
 * buffered under one lock, so the order of the lines is the order of their times.
 */
public final class Recorder implements Closeable {
  private final JsonGenerator json;
  private final LongSupplier clockMicros;

  private Recorder(JsonGenerator json, LongSupplier clockMicros) {
    this.json = json;
    this.clockMicros = clockMicros;
  }

  /** Starts a history, whose time counts from now. It replaces the file. */
  public static Recorder create(Path file, Header header) throws IOException {
    long start = System.nanoTime();
    return create(file, header, () -> TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - start));
  }

  /** Starts a history on a clock that gives the microseconds since the run began. */
  public static Recorder create(Path file, Header header, LongSupplier clockMicros)
      throws IOException {
    JsonGenerator json = JsonLines.MAPPER.createGenerator(Files.newOutputStream(file));
    json.setRootValueSeparator(null);
    Recorder recorder = new Recorder(json, clockMicros);
    recorder.writeLine(JsonLines.FORMAT, JsonLines.VERSION, header);
    return recorder;
  }

  /**
   * Adds an event. Record an invocation before making the call, so that it precedes its outcome. An
   * event that comes after {@link #close} is dropped, which leaves its operation's outcome unknown.
   *
   * @throws UncheckedIOException if the file cannot be written
   */
  public synchronized void record(Event event) {
    if (json.isClosed()) {
      return;
    }
    try {
      writeLine(JsonLines.TIME, clockMicros.getAsLong(), event);
    } catch (IOException e) {
      throw new UncheckedIOException("The history cannot be written: " + e.getMessage(), e);
    }
  }

  /** Writes the last line, without which a reader takes the file as cut short. */
  @Override
  public synchronized void close() throws IOException {
    if (json.isClosed()) {
      return;
    }
    try (json) {
      writeLine(JsonLines.TIME, clockMicros.getAsLong(), new JsonLines.End());
    }
  }

  private void writeLine(String numberName, long number, Object body) throws IOException {
    json.writeStartObject();
    json.writeNumberField(numberName, number);
    json.writePOJOField(JsonLines.NAMES.get(body.getClass()), body);
    json.writeEndObject();
    json.writeRaw('\n');
  }
}
