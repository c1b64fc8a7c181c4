package io.flotilla.node.groups.state;

import io.flotilla.node.groups.CommittedOffset;

/**
 * An offset, with what decides its expiry.
 *
 * @param retentionMillis as the client asked, or -1 for the node's setting
 */
public record StoredOffset(CommittedOffset committed, long commitMillis, long retentionMillis) {}
