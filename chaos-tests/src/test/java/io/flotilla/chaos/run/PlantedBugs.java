package io.flotilla.chaos.run;

import static net.bytebuddy.matcher.ElementMatchers.isDeclaredBy;
import static net.bytebuddy.matcher.ElementMatchers.named;

import io.flotilla.chaos.node.ChaosNode;
import io.flotilla.log.disk.Sync;
import io.flotilla.node.groups.state.StoredOffset;
import java.lang.invoke.MethodHandles;
import java.util.OptionalLong;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.MemberSubstitution;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Mains of nodes with a bug. Each changes one method of the product before its class is loaded. */
final class PlantedBugs {
  private interface Change {
    DynamicType.Builder<?> apply(
        DynamicType.Builder<?> type, ElementMatcher<MethodDescription> method);
  }

  private PlantedBugs() {}

  /** Takes the records in its journal for synced, and never syncs them. */
  public static final class NoSync {
    public static void main(String[] args) throws Exception {
      change(
          "io.flotilla.log.journal.JournalSyncer",
          "sync",
          (builder, method) ->
              builder.visit(
                  MemberSubstitution.strict().method(isDeclaredBy(Sync.class)).stub().on(method)));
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
          MethodCall.invoke(OptionalLong.class.getMethod("empty")));
      ChaosNode.main(args);
    }
  }

  /** Takes every segment to be from 1970. */
  public static final class EverythingIsOld {
    public static void main(String[] args) throws Exception {
      replace("io.flotilla.log.segment.Outline", "latestMillis", FixedValue.value(0L));
      ChaosNode.main(args);
    }
  }

  /** Removes tombstones when their time is up, but not the records that they delete. */
  public static final class NothingIsSuperseded {
    public static void main(String[] args) throws Exception {
      replace("io.flotilla.log.compaction.Superseded", "contains", FixedValue.value(false));
      ChaosNode.main(args);
    }
  }

  /** Forgets the committed offsets when it takes over as a coordinator. */
  public static final class OffsetsAreNotLoaded {
    public static void main(String[] args) throws Exception {
      change(
          "io.flotilla.node.groups.codec.GroupFormat",
          "readOffset",
          (builder, method) -> builder.visit(Advice.to(OffsetsAreNotLoaded.class).on(method)));
      ChaosNode.main(args);
    }

    @Advice.OnMethodExit
    static void forget(@Advice.Return(readOnly = false) @Nullable StoredOffset offset) {
      offset = null;
    }
  }

  private static void replace(String className, String method, Implementation bug)
      throws ReflectiveOperationException {
    change(className, method, (builder, matcher) -> builder.method(matcher).intercept(bug));
  }

  private static void change(String className, String method, Change change)
      throws ReflectiveOperationException {
    TypeDescription type = TypePool.Default.ofSystemLoader().describe(className).resolve();
    if (type.getDeclaredMethods().filter(named(method)).isEmpty()) {
      throw new NoSuchMethodException(className + "." + method);
    }
    Class<?> neighbour = Class.forName(type.getPackage().getName() + ".package-info");
    change
        .apply(
            new ByteBuddy().redefine(type, ClassFileLocator.ForClassLoader.ofSystemLoader()),
            named(method))
        .make()
        .load(
            ClassLoader.getSystemClassLoader(),
            ClassLoadingStrategy.UsingLookup.of(
                MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup())));
  }
}
