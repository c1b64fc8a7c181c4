package io.flotilla.node.settings;

/** A setting cannot be used. The message is one sentence that names the key and the cause. */
public final class SettingsException extends RuntimeException {
  public SettingsException(String message) {
    super(Text.oneLine(message));
  }

  public SettingsException(String message, Throwable cause) {
    super(Text.oneLine(message), cause);
  }
}
