package io.flotilla.chaos.checker;

/**
 * Offsets of a key in which a reader found no record: from {@code start}, and below {@code end}.
 *
 * @param reader the subject of a sentence, such as "Process 2"
 */
record Gap(long timeMicros, String reader, int key, long start, long end) {}
