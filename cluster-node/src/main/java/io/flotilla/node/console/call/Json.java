package io.flotilla.node.console.call;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Records to JSON and back. What is not known is written as null, and not left out. */
public final class Json {
  private static final JSON JACKSON =
      JSON.builder()
          .enable(
              JSON.Feature.WRITE_NULL_PROPERTIES,
              JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
          .build();

  private Json() {}

  public static byte[] write(Object value) {
    try {
      return JACKSON.asBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> T read(Class<T> type, byte[] json) {
    try {
      return JACKSON.beanFrom(type, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
