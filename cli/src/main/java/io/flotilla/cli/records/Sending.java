package io.flotilla.cli.records;

import io.flotilla.client.Acks;
import io.flotilla.client.Compression;
import io.flotilla.client.ProducerOptions;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of every command that produces. */
public final class Sending {
  @Option(
      names = "--acks",
      paramLabel = "0|1|all",
      converter = Level.class,
      description = "Wait for nothing, the leader, or a sync on a majority (default: all).")
  private Acks acks = Acks.ALL;

  @Option(
      names = {"-z", "--compression"},
      paramLabel = "CODEC",
      description = "none, gzip, snappy, lz4 or zstd (default: none).")
  private Compression compression = Compression.NONE;

  static final class Level implements ITypeConverter<Acks> {
    @Override
    public Acks convert(String text) {
      return switch (text.strip().toLowerCase(Locale.ROOT)) {
        case "0", "none" -> Acks.NONE;
        case "1", "leader" -> Acks.LEADER;
        case "all", "-1" -> Acks.ALL;
        default -> throw new TypeConversionException("'" + text + "' is not 0, 1 or all");
      };
    }
  }

  /** As Kafka and the command line call it. */
  public static String name(Acks level) {
    return switch (level) {
      case NONE -> "0";
      case LEADER -> "1";
      case ALL -> "all";
    };
  }

  public ProducerOptions options(Duration timeout) {
    return ProducerOptions.defaults()
        .withAcks(acks)
        .withCompression(compression)
        .withDeliveryTimeout(timeout);
  }
}
