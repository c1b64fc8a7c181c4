package io.flotilla.node.metrics;

import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The JVM and its process, under Micrometer's usual names. */
final class JvmMetrics {
  /** Named one by one, so that a new Micrometer adds nothing that the manual lacks. */
  private static final Set<String> WANTED =
      Set.of(
          "jvm.memory.used",
          "jvm.memory.committed",
          "jvm.memory.max",
          "jvm.buffer.memory.used",
          "jvm.gc.collection",
          "jvm.threads.live",
          "process.cpu.usage",
          "process.start.time",
          "process.files.open",
          "process.files.max");

  private JvmMetrics() {}

  static void bindTo(MeterRegistry registry) {
    registry.config().meterFilter(MeterFilter.denyUnless(id -> WANTED.contains(id.getName())));
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics(),
            new FileDescriptorMetrics())
        .forEach(binder -> binder.bindTo(registry));
    // Micrometer's own binder listens for collections, and would miss all before the first scrape.
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      FunctionTimer.builder(
              "jvm.gc.collection",
              collector,
              GarbageCollectorMXBean::getCollectionCount,
              GarbageCollectorMXBean::getCollectionTime,
              TimeUnit.MILLISECONDS)
          .tag("gc", collector.getName())
          .description("Garbage collections, and the time that they took.")
          .register(registry);
    }
  }
}
