package io.flotilla.node.groups;

import org.jspecify.annotations.Nullable;

/**
 * Who a caller says that it is.
 *
 * @param memberId empty if it is no member, or goes by its instance id alone
 * @param generation of a classic group, or the member's epoch in the consumer protocol; else -1
 */
public record Claim(String memberId, @Nullable String instanceId, int generation) {
  /** A tool, or a consumer that assigns its own partitions. */
  public static final Claim OUTSIDER = new Claim("", null, -1);

  public boolean isOutsider() {
    return generation < 0 && memberId.isEmpty() && instanceId == null;
  }
}
