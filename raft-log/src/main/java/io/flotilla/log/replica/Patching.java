package io.flotilla.log.replica;

import io.flotilla.log.message.Message;
import io.flotilla.log.segment.DamageException;
import io.flotilla.log.segment.Inspection;
import io.flotilla.log.store.StoredLog;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Makes one segment whole, with copies of the entries that it lacks from whichever member has them.
 */
final class Patching {
  /** What a step came to. */
  enum Progress {
    MADE,
    DONE,
    STUCK
  }

  private final Context context;
  private final StoredLog log;
  private final Inspection inspection;
  private final List<Integer> sources;
  private final Map<Integer, Long> prefixIndexes = new TreeMap<>();
  private long overwrittenIndex = -1;
  private String damage = "";

  Patching(Context context, StoredLog log, Inspection inspection, List<Integer> sources) {
    this.context = context;
    this.log = log;
    this.inspection = inspection;
    this.sources = sources;
  }

  Progress step() throws IOException {
    prefixIndexes.clear();
    if (inspection.isDone()) {
      inspection.finish();
      return Progress.DONE;
    }
    try {
      inspection.verifyNext();
      return Progress.MADE;
    } catch (DamageException found) {
      damage = String.valueOf(found.getMessage());
      if (overwrittenIndex == inspection.nextIndex()) {
        // The disk does not keep what it is given, or the row before has been damaged meanwhile.
        inspection.restart();
        overwrittenIndex = -1;
        return Progress.STUCK;
      }
      return overwrite();
    }
  }

  private Progress overwrite() throws IOException {
    for (int nodeId : sources) {
      Optional<Message.Copies> reply = Copying.copies(context, log, nodeId, inspection.nextIndex());
      if (reply.isPresent() && !reply.get().entries().isEmpty()) {
        overwrittenIndex = inspection.nextIndex();
        inspection.overwrite(reply.get().entries());
        return Progress.MADE;
      }
      reply.ifPresent(none -> prefixIndexes.put(nodeId, none.prefixIndex()));
    }
    return Progress.STUCK;
  }

  /** When it is stuck: the sources that answered with no copy, and where the base of each ends. */
  Map<Integer, Long> prefixIndexes() {
    return prefixIndexes;
  }

  /** What it last found wrong. */
  String damage() {
    return damage;
  }
}
