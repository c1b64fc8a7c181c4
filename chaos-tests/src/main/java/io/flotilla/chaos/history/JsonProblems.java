package io.flotilla.chaos.history;

import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import java.io.IOException;
import java.util.Objects;

/** Puts Jackson's errors, which speak of classes and tokens, in the words of the file. */
final class JsonProblems {
  static final String NOT_AN_OBJECT = "this is not one complete JSON object";

  private JsonProblems() {}

  /** A clause in lower case that names what is wrong with a line. */
  static String explain(IOException error) {
    if (error instanceof InputCoercionException) {
      return "a number is too large";
    }
    if (error instanceof UnrecognizedPropertyException unknown) {
      return "there is no field named \"" + unknown.getPropertyName() + "\"";
    }
    if (error instanceof ValueInstantiationException && error.getCause() != null) {
      return String.valueOf(error.getCause().getMessage());
    }
    if (error instanceof JsonMappingException mapping
        && (error.getCause() == null || error.getCause() instanceof InputCoercionException)) {
      return mapping.getPath().stream()
          .map(JsonMappingException.Reference::getFieldName)
          .filter(Objects::nonNull)
          .reduce((outer, inner) -> inner)
          .map(field -> "the field \"" + field + "\" is missing or has a value that does not fit")
          .orElse(NOT_AN_OBJECT);
    }
    return NOT_AN_OBJECT;
  }
}
