package io.flotilla.log;

/** A way in which a replica gets from the others what it cannot get by following a leader. */
public enum Restoration {
  /** It had lost votes or entries, and has caught up again. */
  REFILLED,
  /** One damaged segment has been rewritten. */
  SEGMENT_MENDED,
  /** Its damaged segments have been replaced by another replica's base. */
  BASE_REPLACED,
  /** It was sound, but so far behind that it took another replica's base. */
  BASE_TAKEN
}
