package io.flotilla.cli.perf;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Cell;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Progress;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.cli.records.Sending;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.NewTopic;
import io.flotilla.client.Producer;
import io.flotilla.load.Driver;
import io.flotilla.load.Load;
import io.flotilla.load.Measurement;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla perf produce}. */
@Command(
    name = "produce",
    description = {
      "Write records of random bytes, and print the throughput and the latency.",
      "Latency counts from when a record was due. Without --rate it is mostly time in the queue."
    },
    footer = {
      "  flotilla perf produce",
      "  flotilla perf produce --records 100000 --size 1000 --rate 10000 --acks 1"
    })
final class PerfProduce extends ClusterAction {
  private static final int MAX_SIZE = 32 << 20;

  @Parameters(
      paramLabel = "TOPIC",
      arity = "0..1",
      description = "The topic, which is created if it is missing (default: perf).")
  private String topic = Figures.DEFAULT_TOPIC;

  @Option(
      names = {"-n", "--records"},
      paramLabel = "N",
      description = "How many (default: 1000000).")
  private long records = 1_000_000;

  @Option(names = "--size", paramLabel = "BYTES", description = "Of each value (default: 100).")
  private int size = 100;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Records per second (default: as many as the cluster takes).")
  private long rate = Load.FLAT_OUT;

  @Mixin private Sending sending = new Sending();

  @Override
  protected void check() {
    WrongUsage.unlessPositive("--records", records);
    if (size > MAX_SIZE) {
      throw new WrongUsage("--size must be at most " + MAX_SIZE);
    }
  }

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    if (client.admin().topics().stream().noneMatch(it -> it.name().equals(topic))) {
      client.admin().createTopic(NewTopic.named(topic));
      terminal.note("Created the topic " + topic + ".");
    }
    Measurement result;
    try (Producer producer = client.producer(sending.options(timeout()))) {
      Driver driver = new Driver(new Load(records, size, rate));
      try (Progress progress = Progress.anywhere(terminal, () -> line(driver.progress()))) {
        result =
            driver.run(
                (number, value) -> producer.sendAsync(NewRecord.of(topic, value)),
                terminal.stop().heed()::isRaised);
      }
    }
    output.print(terminal, Figures.withLatency(result));
    Throwable failure = result.firstFailure().orElse(null);
    if (failure != null) {
      throw new Failure(
          "The run ended with %s not acknowledged: %s"
              .formatted(Words.count(result.failed(), "record"), failure.getMessage()),
          failure);
    }
  }

  private static String line(Measurement soFar) {
    return Figures.progress(soFar) + ", p99 " + Cell.millis(soFar.latency().p99()).text();
  }
}
