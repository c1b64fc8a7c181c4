package io.flotilla.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flotilla.cli.console.WrongUsage;
import io.flotilla.client.Header;
import io.flotilla.client.NewRecord;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a line of input means, and the record that follows from them. */
final class Input {
  enum Format {
    TEXT,
    JSON,
    RAW
  }

  @Option(
      names = {"-i", "--input"},
      paramLabel = "FORMAT",
      description = {
        "text: UTF-8 lines, of which empty ones are skipped.",
        "json: lines like {\"key\":\"k\",\"value\":\"v\"}.",
        "raw: any bytes, split at LF and otherwise untouched.",
        "(default: json if it comes from consume, else text)"
      })
  private @Nullable Format format;

  @Option(
      names = {"-k", "--key"},
      paramLabel = "KEY",
      description = "The key of every record.")
  private @Nullable String key;

  @Option(
      names = {"-K", Separator.OPTION},
      paramLabel = "TEXT",
      description = "Each line is a key, this text, and a value. \\t is a tab.")
  private @Nullable String separatorText;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "NAME=VALUE",
      description = "A header for every record. May be repeated.")
  private List<String> headerTexts = new ArrayList<>();

  @Option(
      names = {"-p", "--partition"},
      paramLabel = "N",
      description = "The partition of every record (default: by its key, or else any).")
  private @Nullable Integer partition;

  @Option(
      names = "--keep-partitions",
      description = "Put a record from consume in the partition that it came from.")
  private boolean keepPartitions;

  private final List<Header> headers = new ArrayList<>();
  private @Nullable Separator separator;

  /** Call this before anything is read. */
  void check() {
    if (separatorText != null && (key != null || format == Format.JSON)) {
      throw new WrongUsage(Separator.OPTION + " goes with neither --key nor --input json");
    }
    if (keepPartitions && partition != null) {
      throw new WrongUsage("--keep-partitions does not go with --partition");
    }
    separator = separatorText == null ? null : new Separator(separatorText);
    for (String text : headerTexts) {
      int at = text.indexOf('=');
      if (at < 1) {
        throw new WrongUsage("The header '" + text + "' is not like NAME=VALUE");
      }
      headers.add(new Header(text.substring(0, at), text.substring(at + 1).getBytes(UTF_8)));
    }
  }

  Lines linesOf(InputStream in) {
    return new Lines(in, format == Format.RAW);
  }

  /** The line's record, or null if it is empty. The first line with text settles the format. */
  @Nullable NewRecord record(String topic, byte[] line) throws IOException {
    if (format == Format.RAW) {
      return withOptions(plain(topic, line));
    }
    String text = Utf8.decode(line);
    if (text == null || text.indexOf('\0') >= 0) {
      throw new BadLine("is not UTF-8 text: save it as UTF-8, or send its bytes with --input raw");
    }
    if (text.isBlank()) {
      return null;
    }
    if (format == null) {
      format =
          keepPartitions || (separator == null && JsonLineWriter.wrote(text))
              ? Format.JSON
              : Format.TEXT;
    }
    return withOptions(
        format == Format.JSON
            ? JsonLineReader.read(text, topic, keepPartitions)
            : plain(topic, line));
  }

  private NewRecord plain(String topic, byte[] line) {
    return separator == null ? NewRecord.of(topic, line) : separator.split(topic, line);
  }

  /** An option beats what the line says, but headers add up. */
  private NewRecord withOptions(NewRecord read) {
    NewRecord record = key == null ? read : read.withKey(key);
    if (!headers.isEmpty()) {
      List<Header> all = new ArrayList<>(record.headers());
      all.addAll(headers);
      record = record.withHeaders(all);
    }
    return partition == null ? record : record.withPartition(partition);
  }
}
