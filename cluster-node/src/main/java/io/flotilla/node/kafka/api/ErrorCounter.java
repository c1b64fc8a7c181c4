package io.flotilla.node.kafka.api;

import io.flotilla.node.traffic.Protocol;
import io.flotilla.node.traffic.Traffic;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Message;
import org.jspecify.annotations.Nullable;

/**
 * Counts the error codes in replies. Kafka's generated messages share no way to ask for those, but
 * they name their fields alike, so one walk serves every API and no handler can forget to count.
 */
record ErrorCounter(Traffic traffic) implements Consumer<ApiMessage> {
  private static final ClassValue<List<Method>> GETTERS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> struct) {
          return Stream.of(struct.getDeclaredMethods())
              .filter(ErrorCounter::mayLeadToAnError)
              .toList();
        }
      };

  @Override
  public void accept(ApiMessage reply) {
    count(reply, reply.apiKey());
  }

  private void count(Message struct, short apiKey) {
    for (Method getter : GETTERS.get(struct.getClass())) {
      Object value = valueOf(getter, struct);
      if (value instanceof Short code && code != Errors.NONE.code()) {
        traffic.refused(Protocol.KAFKA, ApiKeys.forId(apiKey).name, Errors.forCode(code).name());
      } else if (value instanceof Collection<?> parts && !parts.isEmpty()) {
        for (Object part : parts) {
          if (part instanceof Message inner) {
            count(inner, apiKey);
          }
        }
      }
    }
  }

  private static boolean mayLeadToAnError(Method method) {
    return method.getParameterCount() == 0
        && Modifier.isPublic(method.getModifiers())
        && (method.getName().matches("errorCode|.*ErrorCode")
            || (Collection.class.isAssignableFrom(method.getReturnType())
                && !method.getName().equals("unknownTaggedFields")));
  }

  private static @Nullable Object valueOf(Method getter, Message struct) {
    try {
      return getter.invoke(struct);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot call " + getter, e);
    }
  }
}
