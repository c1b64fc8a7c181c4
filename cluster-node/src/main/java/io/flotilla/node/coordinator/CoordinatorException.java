package io.flotilla.node.coordinator;

/** This node cannot coordinate a key now. The caller should look for the coordinator, and retry. */
public final class CoordinatorException extends RuntimeException {
  /** Why a call was refused. Either way, a change that was under way may still take effect. */
  public enum Reason {
    /** Another node leads the key's partition, or none does. */
    NOT_COORDINATOR,
    /** The partition is still being read, or too many calls are waiting. */
    BUSY,
    /** The partition cannot be created or written, or has no leader. */
    UNAVAILABLE
  }

  private final Reason reason;

  /** Refusals are routine and cross threads, so they carry no stack trace. */
  public CoordinatorException(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
