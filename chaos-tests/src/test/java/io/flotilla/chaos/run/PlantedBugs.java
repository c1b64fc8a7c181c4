package io.flotilla.chaos.run;

import static net.bytebuddy.matcher.ElementMatchers.named;

import io.flotilla.chaos.node.ChaosNode;
import java.lang.invoke.MethodHandles;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.implementation.StubMethod;
import net.bytebuddy.pool.TypePool;

/**
 * Mains of nodes with a bug. Each replaces one method of the product before its class is loaded.
 */
final class PlantedBugs {
  private PlantedBugs() {}

  /** Takes its writes for synced, and never syncs them. */
  public static final class NoSync {
    public static void main(String[] args) throws Exception {
      replace("io.flotilla.log.disk.Sync", "of", StubMethod.INSTANCE);
      ChaosNode.main(args);
    }
  }

  /** Answers at acks=all as soon as the leader has written. */
  public static final class AckBeforeCommit {
    public static void main(String[] args) throws Exception {
      replace("io.flotilla.log.replica.Request", "needsReplicas", FixedValue.value(false));
      ChaosNode.main(args);
    }
  }

  /** Takes every retry for a new batch. */
  public static final class NoDeduplication {
    public static void main(String[] args) throws Exception {
      replace(
          "io.flotilla.log.producer.SequenceCheck",
          "accept",
          MethodCall.invoke(java.util.OptionalLong.class.getMethod("empty")));
      ChaosNode.main(args);
    }
  }

  private static void replace(String className, String method, Implementation bug)
      throws ReflectiveOperationException {
    TypeDescription type = TypePool.Default.ofSystemLoader().describe(className).resolve();
    if (type.getDeclaredMethods().filter(named(method)).isEmpty()) {
      throw new NoSuchMethodException(className + "." + method);
    }
    Class<?> neighbour = Class.forName(type.getPackage().getName() + ".package-info");
    new ByteBuddy()
        .redefine(type, ClassFileLocator.ForClassLoader.ofSystemLoader())
        .method(named(method))
        .intercept(bug)
        .make()
        .load(
            ClassLoader.getSystemClassLoader(),
            ClassLoadingStrategy.UsingLookup.of(
                MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup())));
  }
}
