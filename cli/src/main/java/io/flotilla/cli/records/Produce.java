package io.flotilla.cli.records;

import static java.util.stream.Collectors.joining;

import io.flotilla.cli.connect.ClusterAction;
import io.flotilla.cli.console.ClosedPipe;
import io.flotilla.cli.console.Failure;
import io.flotilla.cli.console.Progress;
import io.flotilla.cli.console.Terminal;
import io.flotilla.cli.console.Words;
import io.flotilla.client.Acks;
import io.flotilla.client.FlotillaClient;
import io.flotilla.client.NewRecord;
import io.flotilla.client.Producer;
import io.flotilla.client.ProducerOptions;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flotilla produce}. */
@Command(
    name = "produce",
    description = {
      "Write a record for each line of stdin or a file.",
      "It exits with 1, and says how many, if any record was not acknowledged."
    },
    footer = {
      "  echo hello | flotilla produce greetings",
      "  flotilla produce prices --file prices.csv --key-separator , --acks 1 -z zstd",
      "  flotilla consume orders --to-end -o json | flotilla produce orders-copy"
    })
public final class Produce extends ClusterAction {
  @Parameters(
      paramLabel = "TOPIC",
      description = "The topic, which is created if the cluster allows.")
  private String topic = "";

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read this, not stdin.")
  private @Nullable Path file;

  @Mixin private Input input = new Input();
  @Mixin private Sending sending = new Sending();

  private final Tally tally = new Tally();
  private long emptyLines;

  @Override
  protected void check() {
    input.check();
  }

  @Override
  protected void run(FlotillaClient client, Terminal terminal) {
    boolean typed = file == null && terminal.isInteractive(Terminal.IN);
    if (typed) {
      terminal.note("Type a record on each line, and Ctrl-D to end.");
    }
    ProducerOptions options = sending.options(timeout());
    Optional<String> stoppage;
    // Closing the producer waits for the records under way, so the progress outlasts it.
    try (InputStream in = file == null ? terminal.in() : new FileInputStream(file.toFile());
        Progress progress =
            typed ? null : Progress.onTerminal(terminal, () -> written(options.acks()));
        Producer producer = client.producer(options)) {
      stoppage = send(input.linesOf(in), producer);
    } catch (IOException e) {
      throw new Failure("Cannot read the input: " + e.getMessage() + ".", e);
    }
    Optional<String> shortfall = tally.shortfall();
    try {
      if (output.isJson()) {
        output.print(terminal, tally.report(topic));
      }
    } catch (ClosedPipe e) {
      // A closed pipe ends a command quietly, but must not hide records that were lost.
      if (shortfall.isEmpty() && stoppage.isEmpty()) {
        throw e;
      }
    }
    if (shortfall.isEmpty()) {
      String skipped =
          emptyLines == 0 ? "" : ", and skipped " + Words.count(emptyLines, "empty line");
      terminal.note(written(options.acks()) + skipped + ".");
    }
    if (shortfall.isPresent() || stoppage.isPresent()) {
      throw new Failure(Stream.concat(shortfall.stream(), stoppage.stream()).collect(joining(" ")));
    }
  }

  /** Returns a sentence if it stops before the end of the input. */
  private Optional<String> send(Lines lines, Producer producer) throws IOException {
    try {
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        if (tally.isHopeless()) {
          return Optional.of("Nothing from line " + lines.number() + " on was sent.");
        }
        NewRecord record = input.record(topic, line);
        if (record == null) {
          emptyLines++;
        } else {
          tally.follow(lines.number(), producer.sendAsync(record));
        }
      }
      return Optional.empty();
    } catch (BadLine e) {
      return Optional.of(
          "Line %d %s. Nothing from there on was sent.".formatted(lines.number(), e.getMessage()));
    }
  }

  private String written(Acks acks) {
    String records = Words.count(tally.acknowledged(), "record") + " to " + topic;
    return acks == Acks.NONE ? "Sent " + records + " without acknowledgement" : "Wrote " + records;
  }
}
