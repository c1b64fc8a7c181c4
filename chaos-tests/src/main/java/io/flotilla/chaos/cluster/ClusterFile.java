package io.flotilla.chaos.cluster;

import static java.util.Objects.requireNonNull;

import io.flotilla.client.ClientOptions;
import io.flotilla.log.HostConfig;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Describes a cluster that the run does not start: lines of {@code key = value}. A value is taken
 * as it stands, with no escapes or quotes, since most are shell commands.
 *
 * @param folder where the commands run
 * @param addresses the {@code host:port} of each node's Kafka listener, by its id
 * @param grpcBootstrap the gRPC addresses, with commas between them; empty if there are none
 * @param commands by their keys
 */
public record ClusterFile(
    Path folder,
    SortedMap<Integer, String> addresses,
    String grpcBootstrap,
    Duration failureTimeout,
    Map<String, String> commands) {
  static final String KILL = "kill";
  static final String START = "start";
  static final String PAUSE = "pause";
  static final String RESUME = "resume";
  static final String ISOLATE = "isolate";
  static final String RECONNECT = "reconnect";
  static final String LOG = "log";

  private static final String NODES = "nodes";
  private static final String GRPC = "grpc";
  private static final String TIMEOUT = "failure.timeout.ms";
  private static final List<String> KEYS =
      List.of(NODES, GRPC, TIMEOUT, KILL, START, PAUSE, RESUME, ISOLATE, RECONNECT, LOG);
  private static final Map<Ability, List<String>> PAIRS =
      Map.of(
          Ability.KILL, List.of(KILL, START),
          Ability.PAUSE, List.of(PAUSE, RESUME),
          Ability.ISOLATE, List.of(ISOLATE, RECONNECT));
  private static final Pattern NODE =
      Pattern.compile("(\\d{1,9}) *@ *((?:[\\w.-]+|\\[[0-9a-fA-F:.]+]):(\\d{1,5}))");
  private static final String NOT_UTF_8 = "it is not UTF-8 text, so save it as UTF-8";
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final int MIN_NODES = 3;
  private static final int MAX_PORT = 65_535;

  /** Reads a file, or throws a {@link ChaosException} that says what is wrong with it. */
  public static ClusterFile read(Path file) {
    try {
      Map<String, String> values = parse(linesOf(file));
      SortedMap<Integer, String> addresses = addresses(values.remove(NODES));
      String grpc = grpcBootstrap(values.remove(GRPC));
      Duration timeout = timeout(values.remove(TIMEOUT));
      for (List<String> pair : PAIRS.values()) {
        require(
            values.containsKey(pair.get(0)) == values.containsKey(pair.get(1)),
            "it has only one of the commands %s and %s".formatted(pair.get(0), pair.get(1)));
      }
      Path folder = requireNonNull(file.toAbsolutePath().getParent());
      return new ClusterFile(folder, addresses, grpc, timeout, Map.copyOf(values));
    } catch (IOException e) {
      throw new ChaosException("Cannot use " + file + ": " + e.getMessage() + ".", e);
    }
  }

  /** What the file's commands allow. */
  public Set<Ability> abilities() {
    return PAIRS.entrySet().stream()
        .filter(pair -> commands.keySet().containsAll(pair.getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Editors add byte order marks, and pasting adds no-break spaces. */
  private static List<String> linesOf(Path file) throws IOException {
    require(Files.isRegularFile(file), "there is no such file");
    require(Files.size(file) <= MAX_FILE_BYTES, "it is larger than 1 MiB");
    try {
      String text = Files.readString(file);
      require(text.indexOf('\0') < 0, NOT_UTF_8);
      return text.replace("\uFEFF", "").replace('\u00A0', ' ').lines().toList();
    } catch (CharacterCodingException e) {
      throw new IOException(NOT_UTF_8, e);
    }
  }

  private static Map<String, String> parse(List<String> lines) throws IOException {
    Map<String, String> values = new HashMap<>();
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1).strip();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String[] parts = line.split("\\s*=\\s*", 2);
      String key = parts[0].toLowerCase(Locale.ROOT);
      String where = "line " + number;
      require(parts.length == 2, where + " is not of the form key = value");
      require(
          KEYS.contains(key), where + " starts with none of the keys " + String.join(", ", KEYS));
      require(!line.endsWith("\\"), where + " ends in a backslash, but a value has just one line");
      // The shell knows where a comment starts in a command.
      boolean plain = key.equals(NODES) || key.equals(GRPC) || key.equals(TIMEOUT);
      String value = plain ? parts[1].replaceFirst("\\s*#.*", "") : parts[1];
      require(!value.isEmpty(), where + " gives " + key + " no value");
      require(values.put(key, value) == null, where + " gives " + key + " a second time");
    }
    return values;
  }

  private static SortedMap<Integer, String> addresses(@Nullable String list) throws IOException {
    if (list == null) {
      throw new IOException("it has no line like nodes = 1@host1:9092, 2@host2:9092, 3@host3:9092");
    }
    SortedMap<Integer, String> addresses = new TreeMap<>();
    for (String item : list.split(",", -1)) {
      if (item.isBlank()) {
        continue;
      }
      Matcher node = NODE.matcher(item.strip());
      require(
          node.matches() && Integer.parseInt(node.group(3)) <= MAX_PORT,
          "'" + item.strip() + "' is not a node like 1@host1:9092");
      require(
          !addresses.containsValue(node.group(2))
              && addresses.put(Integer.valueOf(node.group(1)), node.group(2)) == null,
          "'" + item.strip() + "' repeats the id or the address of another node");
    }
    require(addresses.size() >= MIN_NODES, "it names fewer than three nodes, so none may fail");
    return addresses;
  }

  private static String grpcBootstrap(@Nullable String list) throws IOException {
    try {
      return list == null ? "" : String.join(",", ClientOptions.of(list).bootstrap());
    } catch (IllegalArgumentException e) {
      throw new IOException(GRPC + " is not a list like host1:9192, host2:9192", e);
    }
  }

  private static Duration timeout(@Nullable String millis) throws IOException {
    if (millis == null) {
      return HostConfig.DEFAULT_ELECTION_TIMEOUT;
    }
    require(
        millis.matches("[1-9]\\d{2,5}"),
        TIMEOUT + " is '" + millis + "', and not a plain number from 100 to 999999");
    return Duration.ofMillis(Long.parseLong(millis));
  }

  private static void require(boolean condition, String problem) throws IOException {
    if (!condition) {
      throw new IOException(problem);
    }
  }
}
