package io.flotilla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.flotilla.cli.console.StopSignal;
import io.flotilla.cli.console.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One run of a command line on a thread of this JVM, with streams that a test can see. */
final class InProcess {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final StringWriter err = new StringWriter();
  private final StopSignal stop = new StopSignal();
  private final CompletableFuture<Integer> status = new CompletableFuture<>();
  private final String bootstrap;
  private InputStream in = InputStream.nullInputStream();
  private OutputStream sink = out;
  private Set<String> interactive = Set.of();

  /** Always with FLOTILLA_BOOTSTRAP, so that no test meets a cluster that is not its own. */
  InProcess(String bootstrap) {
    this.bootstrap = bootstrap;
  }

  InProcess reading(String text) {
    return reading(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  InProcess reading(InputStream stream) {
    in = stream;
    return this;
  }

  /** With a person at every descriptor, who types this. */
  InProcess typing(String text) {
    interactive = Set.of(Terminal.IN, Terminal.OUT, Terminal.ERR);
    return reading(text);
  }

  InProcess writingTo(OutputStream stream) {
    sink = stream;
    return this;
  }

  /** Starts it with arguments that are separated by spaces, and then any that may hold one. */
  InProcess start(String arguments, Object... more) {
    Terminal terminal =
        new Terminal(
            in,
            sink,
            new PrintWriter(err, true),
            Map.of("FLOTILLA_BOOTSTRAP", bootstrap),
            interactive,
            stop);
    String[] words =
        Stream.concat(Stream.of(arguments.split(" ")), Stream.of(more).map(String::valueOf))
            .toArray(String[]::new);
    status.completeAsync(() -> Flotilla.run(terminal, words), task -> new Thread(task).start());
    return this;
  }

  /** Runs it, and checks that it succeeds. */
  InProcess run(String arguments, Object... more) {
    return start(arguments, more).exitsWith(0);
  }

  InProcess exitsWith(int expected) {
    assertThat(status.orTimeout(1, TimeUnit.MINUTES).join()).as(err()).isEqualTo(expected);
    return this;
  }

  /** Checks that it fails on one line with these words, and shows no stack trace. */
  InProcess failsSaying(String... words) {
    assertThat(exitsWith(1).err()).doesNotContain("\tat ", "Exception");
    assertThat(err().lines().toList()).last().asString().startsWith("flotilla: ").contains(words);
    return this;
  }

  /** As Ctrl-C does. */
  InProcess interrupt() {
    stop.raise();
    return exitsWith(0);
  }

  String out() {
    return out.toString(UTF_8);
  }

  /** The lines of the output, with single spaces between their columns. */
  List<String> rows() {
    return out().lines().map(line -> line.replaceAll(" +", " ")).toList();
  }

  Map<String, Object> json() throws IOException {
    return JSON.std.mapFrom(out());
  }

  String err() {
    return err.toString();
  }
}
