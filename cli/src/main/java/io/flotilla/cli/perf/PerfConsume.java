package io.flotilla.cli.perf;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Progress;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.cli.console.WrongUsage;
import io.flotilla.cli.records.Reading;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.Place;
import io.flotilla.client.StoredRecord;
import io.flotilla.load.Measurement;
import io.flotilla.load.Meter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla perf consume}. */
@Command(
    name = "consume",
    description =
        "Read a topic from its beginning to the end that it has now, and print the throughput.",
    footer = {"  flotilla perf consume", "  flotilla perf consume orders --records 100000"})
final class PerfConsume extends ClusterAction {
  @Parameters(paramLabel = "TOPIC", arity = "0..1", description = "The topic (default: perf).")
  private String topic = Figures.DEFAULT_TOPIC;

  @Option(
      names = {"-n", "--records"},
      paramLabel = "N",
      description = "Stop after this many.")
  private long records = Long.MAX_VALUE;

  @Override
  protected void check() {
    WrongUsage.unlessPositive("--records", records);
  }

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    Reading.Bounds bounds =
        new Reading.Bounds(records, client.admin().offsets(topic, Place.end()), timeout());
    Meter meter = new Meter();
    try (Progress progress = Progress.anywhere(terminal, () -> Figures.progress(meter.read()))) {
      Reading.fromBeginning(
          client, bounds, some -> meter.count(some.size(), bytes(some)), terminal.stop().heed());
    }
    Measurement result = meter.read();
    if (result.records() == 0) {
      throw new Failure(
          "There were no records to read: write some with `%s`."
              .formatted(Words.command("perf produce " + topic)));
    }
    output.print(terminal, Figures.throughput(result));
  }

  private static long bytes(List<StoredRecord> records) {
    long bytes = 0;
    for (StoredRecord record : records) {
      bytes += length(record.key()) + length(record.value());
    }
    return bytes;
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
