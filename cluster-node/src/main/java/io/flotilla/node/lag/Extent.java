package io.flotilla.node.lag;

/**
 * What a partition holds, as seen from one offset.
 *
 * @param oldestUnreadMillis the timestamp of the first record at or after that offset, or -1
 * @param unreadBytes about how much the records from that offset on take
 */
public record Extent(long startOffset, long endOffset, long oldestUnreadMillis, long unreadBytes) {}
