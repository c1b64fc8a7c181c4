package io.flotilla.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import picocli.CommandLine.Option;

/** The option that chooses how a result is printed. */
public final class Output {
  /** The first two mean the same. */
  private enum Format {
    TEXT,
    TABLE,
    JSON
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text or json (default: text).")
  private Format format = Format.TEXT;

  public boolean isJson() {
    return format == Format.JSON;
  }

  /** JSON takes one line, so that a command that prints again and again makes JSON Lines. */
  public void print(Terminal terminal, Result result) {
    if (isJson()) {
      JSON json = JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES);
      terminal.write(out -> out.write((json.asString(result.json()) + "\n").getBytes(UTF_8)));
    } else {
      terminal.print(result.text());
    }
  }
}
