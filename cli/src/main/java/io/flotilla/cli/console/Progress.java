package io.flotilla.cli.console;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A line about long work, until it is closed. A thread of its own asks for the text. */
public final class Progress implements AutoCloseable {
  private static final Duration REDRAW = Duration.ofMillis(500);
  private static final Duration LOG = Duration.ofSeconds(5);
  private static final String ERASE_LINE = "\r\033[K";

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Terminal terminal;
  private boolean drawn;
  private boolean closed;

  private Progress(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Redraws the line on a terminal, and shows nothing elsewhere. */
  public static Progress onTerminal(Terminal terminal, Supplier<String> line) {
    Progress progress = new Progress(terminal);
    if (terminal.isInteractive(Terminal.ERR)) {
      progress.every(REDRAW, () -> progress.draw(line.get()));
    }
    return progress;
  }

  /** The same, but a file or a pipe gets a new line every few seconds. */
  public static Progress anywhere(Terminal terminal, Supplier<String> line) {
    Progress progress = onTerminal(terminal, line);
    if (!terminal.isInteractive(Terminal.ERR)) {
      progress.every(LOG, () -> terminal.note(line.get()));
    }
    return progress;
  }

  private void every(Duration period, Runnable task) {
    timer.scheduleWithFixedDelay(task, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }

  private synchronized void draw(String line) {
    if (!closed) {
      drawn = true;
      terminal.err().append(ERASE_LINE).append(line).flush();
    }
  }

  @Override
  public synchronized void close() {
    timer.shutdown();
    if (drawn) {
      draw("");
    }
    closed = true;
  }
}
