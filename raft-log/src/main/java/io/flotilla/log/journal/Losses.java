package io.flotilla.log.journal;

import io.flotilla.log.LogId;
import io.flotilla.log.entry.EntryId;
import java.util.List;
import java.util.Optional;

/**
 * What a replay of the journal could not read.
 *
 * @param ofAnyLog damage that may have cost any log anything, in words
 * @param gaps the logs whose replay ended at an entry with a bad payload
 */
public record Losses(Optional<String> ofAnyLog, List<Gap> gaps) {
  /**
   * The entries that one log lacks.
   *
   * @param last the most up to date of them
   * @param damage where the first one is damaged, if it is known to have been synced; otherwise a
   *     crash may just have torn it
   */
  public record Gap(LogId log, EntryId last, Optional<String> damage) {}
}
