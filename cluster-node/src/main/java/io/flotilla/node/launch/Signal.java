package io.flotilla.node.launch;

import java.io.IOException;

/** The signals that Java cannot send by itself. */
public enum Signal {
  /** Freezes a process. Its connections stay open, and nothing answers on them. */
  STOP,
  CONT;

  /** Only the shell is sure to have a {@code kill}. */
  public void sendTo(ProcessHandle process) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + this + " " + process.pid()).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw new IOException("kill failed");
      }
    } catch (IOException e) {
      throw new LaunchException(
          "Cannot send SIG%s to process %d (%s).".formatted(this, process.pid(), e), e);
    }
  }
}
