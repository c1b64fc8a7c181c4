package io.flotilla.node.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;

/** Reads settings from where operators put them: a file, the environment and the command line. */
public final class SettingsSources {
  /** Has the prefix, but is not a setting: it holds flags for the JVM. */
  public static final String JAVA_OPTS_VARIABLE = "FLOTILLA_JAVA_OPTS";

  /** Nor is this: it tells the command line where its cluster is. */
  public static final String BOOTSTRAP_VARIABLE = "FLOTILLA_BOOTSTRAP";

  private static final String PREFIX = "FLOTILLA_";
  private static final int MAX_FILE_BYTES = 1 << 20;

  private SettingsSources() {}

  /** A flag beats the environment, which beats the file. */
  public static Settings combine(
      Map<String, String> file, Map<String, String> environment, Map<String, String> flags) {
    Map<String, String> variables = new HashMap<>();
    environment.forEach((name, value) -> keyOf(name).ifPresent(key -> variables.put(key, value)));
    return new Settings(Given.of(file).under(Given.of(variables)).under(Given.of(flags)));
  }

  /** The environment, less the variables for those settings whose proper name matches. */
  public static Map<String, String> without(
      Map<String, String> environment, Predicate<String> dropped) {
    Map<String, String> kept = new HashMap<>(environment);
    kept.keySet().removeIf(name -> keyOf(name).map(Given::properName).filter(dropped).isPresent());
    return kept;
  }

  /** The key that an environment variable sets: {@code FLOTILLA_NODE_ID} sets {@code node.id}. */
  private static Optional<String> keyOf(String variable) {
    return variable.startsWith(PREFIX)
            && !variable.equals(JAVA_OPTS_VARIABLE)
            && !variable.equals(BOOTSTRAP_VARIABLE)
        ? Optional.of(
            variable.substring(PREFIX.length()).toLowerCase(Locale.ROOT).replace('_', '.'))
        : Optional.empty();
  }

  /** The same settings, each under its proper name: {@code Broker.Id} becomes {@code node.id}. */
  public static Map<String, String> normalize(Map<String, String> keys) {
    return Given.of(keys).texts();
  }

  /** Reads a {@code .properties} file in UTF-8. Of a key that is repeated, the last line counts. */
  public static Map<String, String> read(Path file) {
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new IOException("it is larger than 1 MiB");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
      // Properties would take a byte order mark or a no-break space for part of a key.
      properties.load(new StringReader(text.replace("\uFEFF", "").replace('\u00A0', ' ')));
    } catch (IOException | IllegalArgumentException e) {
      throw new SettingsException("Cannot read the settings in " + file + ": " + cause(e) + ".", e);
    }
    Map<String, String> keys = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> keys.put(key, properties.getProperty(key)));
    return keys;
  }

  private static String cause(Exception e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file";
    }
    if (e instanceof AccessDeniedException) {
      return "permission is denied";
    }
    if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text, so save it as UTF-8";
    }
    if (e instanceof IllegalArgumentException) {
      return "a backslash before a 'u' starts an escape, so write paths with forward slashes";
    }
    return String.valueOf(e.getMessage());
  }
}
