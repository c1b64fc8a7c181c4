package io.flotilla.node.kafka.api;

import io.flotilla.node.traffic.Protocol;
import io.flotilla.node.traffic.Traffic;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Message;
import org.jspecify.annotations.Nullable;

/**
 * Counts the errors of Kafka's APIs. Produce and Fetch count theirs where they refuse, so their
 * success costs nothing. Other replies are searched: Kafka's generated messages share no way to ask
 * for their errors, but they name their fields alike.
 */
record ErrorCounter(Traffic traffic) {
  private static final ClassValue<List<Method>> GETTERS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> struct) {
          return Stream.of(struct.getDeclaredMethods())
              .filter(ErrorCounter::mayLeadToAnError)
              .toList();
        }
      };

  void count(ApiKeys api, Errors error) {
    traffic.refused(Protocol.KAFKA, api.name, error.name());
  }

  void watch(ApiKeys api, CompletableFuture<? extends ApiMessage> reply) {
    if (api != ApiKeys.PRODUCE && api != ApiKeys.FETCH) {
      reply.thenAccept(message -> search(api, message));
    }
  }

  private void search(ApiKeys api, Message struct) {
    for (Method getter : GETTERS.get(struct.getClass())) {
      Object value = valueOf(getter, struct);
      if (value instanceof Short code && code != Errors.NONE.code()) {
        count(api, Errors.forCode(code));
      } else if (value instanceof Collection<?> parts && !parts.isEmpty()) {
        for (Object part : parts) {
          if (part instanceof Message inner) {
            search(api, inner);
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
