package io.flotilla.node.console;

import io.flotilla.node.http.HttpRefusal;
import io.flotilla.node.http.Request;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads the parameters of a request, and refuses it if one is missing or malformed. */
record Query(Request request) {
  String text(String name) {
    return request
        .parameter(name)
        .orElseThrow(() -> new HttpRefusal(400, "The parameter '" + name + "' is missing."));
  }

  /** A whole number from 0. */
  OptionalLong number(String name) {
    return number(name, 0, Long.MAX_VALUE);
  }

  int within(String name, int least, int most, int otherwise) {
    return (int) number(name, least, most).orElse(otherwise);
  }

  private OptionalLong number(String name, long least, long most) {
    Optional<String> given = request.parameter(name);
    if (given.isEmpty()) {
      return OptionalLong.empty();
    }
    try {
      long number = Long.parseLong(given.get().strip());
      if (number < least || number > most) {
        throw outOfRange(name, least, most);
      }
      return OptionalLong.of(number);
    } catch (NumberFormatException e) {
      throw outOfRange(name, least, most);
    }
  }

  private static HttpRefusal outOfRange(String name, long least, long most) {
    return new HttpRefusal(
        400,
        "The parameter '" + name + "' takes a whole number from " + least + " to " + most + ".");
  }
}
