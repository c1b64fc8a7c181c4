package io.flotilla.client;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A named value that travels with a record. The array is not copied, so leave it unchanged. */
public final class Header {
  private final String name;
  private final byte @Nullable [] value;

  public Header(String name, byte @Nullable [] value) {
    this.name = requireNonNull(name, "name");
    this.value = value;
  }

  public String name() {
    return name;
  }

  public byte @Nullable [] value() {
    return value;
  }

  /** The value, read as UTF-8. */
  public @Nullable String text() {
    return Arguments.text(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Header that
        && name.equals(that.name)
        && Arrays.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + Arrays.hashCode(value);
  }

  @Override
  public String toString() {
    return name + "=" + text();
  }
}
