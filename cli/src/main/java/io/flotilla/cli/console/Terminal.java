package io.flotilla.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Set;

/**
 * All that a command has of the world around it. Results go to {@code out}, and the rest to {@code
 * err}. Text is UTF-8.
 *
 * @param interactive the descriptors that a person is at: {@link #IN}, {@link #OUT}, {@link #ERR}
 */
public record Terminal(
    InputStream in,
    OutputStream out,
    PrintWriter err,
    Map<String, String> environment,
    Set<String> interactive,
    StopSignal stop) {
  public static final String IN = "0";
  public static final String OUT = "1";
  public static final String ERR = "2";

  /** Writes a part of the result. */
  public interface Writing {
    void to(OutputStream out) throws IOException;
  }

  /** Java cannot tell which descriptors are terminals, so the start script says. */
  public static Terminal ofProcess() {
    StopSignal stop = new StopSignal();
    stop.install();
    return new Terminal(
        System.in,
        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 64 << 10),
        new PrintWriter(System.err, true, UTF_8),
        System.getenv(),
        Set.of(System.getProperty("flotilla.terminals", "").split("")),
        stop);
  }

  public boolean isInteractive(String descriptor) {
    return interactive.contains(descriptor);
  }

  /** Writes and flushes. Throws {@link ClosedPipe} if nobody reads, or else a {@link Failure}. */
  public void write(Writing writing) {
    try {
      writing.to(out);
      out.flush();
    } catch (IOException e) {
      throw ClosedPipe.caused(e)
          ? new ClosedPipe(e)
          : new Failure("Cannot write the output: " + e.getMessage() + ".", e);
    }
  }

  public void print(String text) {
    write(stream -> stream.write(text.getBytes(UTF_8)));
  }

  /** Says one line that is not part of the result. */
  public void note(String line) {
    err.println(Words.printable(line));
  }

  /** Returns only if a person says yes. */
  public void confirm(String question) {
    if (!isInteractive(IN)) {
      throw new WrongUsage("There is no terminal to ask on, so confirm with --yes");
    }
    err.print(Words.printable(question) + " [y/N] ");
    err.flush();
    try {
      String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
      if (answer == null || !answer.strip().matches("(?i)y|yes")) {
        throw new Failure("Nothing was changed.");
      }
    } catch (IOException e) {
      throw new Failure("Cannot read the answer: " + e.getMessage() + ".", e);
    }
  }
}
