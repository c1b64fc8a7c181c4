package io.flotilla.log.replica;

import io.flotilla.log.entry.EntryId;
import io.flotilla.log.message.Message;
import java.util.List;
import java.util.Optional;

/**
 * The most that a replica can have promised before it lost some of its state.
 *
 * <p>Each term in which it voted is known to the candidate, or to the candidate's majority. Each
 * entry that it helped to commit is on a majority, and so on at least one of any group that no
 * majority can avoid. So the other members' answers bound both, if all have answered and enough of
 * them remember.
 *
 * @param term it may have voted in any term up to this one
 * @param lastEntry a log that goes this far has all that it acknowledged
 */
record Bounds(long term, EntryId lastEntry) {
  /** From the standing of every member, this one included; nothing if too many are forgetful. */
  static Optional<Bounds> of(List<Message.Standing> members) {
    int majority = members.size() / 2 + 1;
    if (members.stream().filter(Message.Standing::forgetful).count() >= majority) {
      return Optional.empty();
    }
    return Optional.of(
        new Bounds(
            members.stream().mapToLong(Message.Standing::term).max().orElseThrow(),
            members.stream().map(Message.Standing::lastEntry).reduce(EntryId.NONE, EntryId::max)));
  }
}
