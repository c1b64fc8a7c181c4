package io.flotilla.chaos.history;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the writer and the reader of a history agree on. The first line is {@code
 * {"format":3,"header":{...}}}, each event is {@code {"time":MICROS,"send-ok":{...}}} under its
 * record's name, and the last line is {@code {"time":MICROS,"end":{}}}.
 */
final class JsonLines {
  static final int VERSION = 3;
  static final String FORMAT = "format";
  static final String TIME = "time";

  /** A year. It keeps arithmetic on times, in nanoseconds too, far from overflow. */
  static final long MAX_MICROS = TimeUnit.DAYS.toMicros(365);

  /** The body of the last line. */
  record End() {}

  static final JsonMapper MAPPER =
      JsonMapper.builder()
          .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  /** The name in the file of each type that can be the body of a line. */
  static final Map<Class<?>, String> NAMES =
      Stream.concat(
              Stream.of(Header.class, End.class), Stream.of(Event.class.getPermittedSubclasses()))
          .collect(Collectors.toUnmodifiableMap(type -> type, JsonLines::kebabCase));

  private JsonLines() {}

  private static String kebabCase(Class<?> type) {
    return PropertyNamingStrategies.KebabCaseStrategy.INSTANCE.translate(type.getSimpleName());
  }
}
