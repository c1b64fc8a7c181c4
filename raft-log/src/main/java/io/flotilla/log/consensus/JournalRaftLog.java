package io.flotilla.log.consensus;

import io.flotilla.log.entry.Entry;
import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.metrics.RaftLogMetrics;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.LogEntryHeader;
import org.apache.ratis.server.raftlog.RaftLogBase;
import org.apache.ratis.server.storage.RaftStorageMetadata;
import org.apache.ratis.statemachine.TransactionContext;
import org.jspecify.annotations.Nullable;

/**
 * A stored log as Ratis sees it. Ratis gets the terms and indexes of entries, but never the
 * records, which would have to be copied into its messages.
 *
 * <p>Writes return before they are synced. The flush index says how far the sync has got, and the
 * replica holds back each message that promises anything until the journal has caught up.
 */
final class JournalRaftLog extends RaftLogBase {
  private static final CompletableFuture<Long> ACCEPTED = CompletableFuture.completedFuture(0L);

  /** Ratis cannot describe an entry without a client, and would hide any fault that it met. */
  private static final StateMachineLogEntryProto NO_RECORDS =
      StateMachineLogEntryProto.newBuilder()
          .setClientId(ClientId.emptyClientId().toByteString())
          .build();

  /** Ratis's own are interned in a weak cache, which costs more than the rest of an append. */
  private record Position(long getTerm, long getIndex) implements TermIndex {}

  private final Storage storage;
  private final StoredLog log;
  private List<Entry> offered = List.of();

  JournalRaftLog(
      RaftGroupMemberId member, RaftProperties properties, Storage storage, StoredLog log) {
    super(member, log::storedIndex, properties);
    this.storage = storage;
    this.log = log;
  }

  /** An entry as Ratis sees it: all of a membership entry, and only the identity of any other. */
  static LogEntryProto toProto(Entry entry) throws IOException {
    LogEntryProto.Builder proto =
        LogEntryProto.newBuilder().setTerm(entry.term()).setIndex(entry.index());
    return (entry.kind() == Entry.Kind.MEMBERSHIP
            ? proto.setConfigurationEntry(
                RaftConfigurationProto.parseFrom(entry.payload().nioBuffer()))
            : proto.setStateMachineLogEntry(NO_RECORDS))
        .build();
  }

  /** Sets out the whole entries of the request that Ratis is about to judge. */
  void offer(List<Entry> entries) {
    offered = entries;
  }

  /**
   * Keeps the entries that match, so that a late or repeated request truncates nothing (Raft, 5.3).
   */
  @Override
  protected List<CompletableFuture<Long>> appendImpl(List<LogEntryProto> accepted) {
    for (Entry entry : offered) {
      if (entry.index() > log.lastIndex() || log.termAt(entry.index()) != entry.term()) {
        storage.append(log, entry);
      }
    }
    return List.of(ACCEPTED);
  }

  /** The only entries that Ratis makes by itself are those of membership. */
  @Override
  protected CompletableFuture<Long> appendEntryImpl(
      LogEntryProto entry, @Nullable TransactionContext unused) {
    ByteBuf payload = Unpooled.wrappedBuffer(entry.getConfigurationEntry().toByteArray());
    storage.append(
        log, Entry.of(entry.getTerm(), entry.getIndex(), Entry.Kind.MEMBERSHIP, payload));
    return CompletableFuture.completedFuture(entry.getIndex());
  }

  @Override
  public void persistMetadata(RaftStorageMetadata metadata) {
    storage.vote(log, metadata.getTerm(), metadata.getVotedFor().toString());
  }

  @Override
  public RaftStorageMetadata loadMetadata() {
    return RaftStorageMetadata.valueOf(log.term(), RaftPeerId.valueOf(log.votedFor()));
  }

  @Override
  public long getFlushIndex() {
    return storage.syncedIndex(log);
  }

  @Override
  public long getStartIndex() {
    return log.lastIndex() < 0 ? INVALID_LOG_INDEX : LEAST_VALID_LOG_INDEX;
  }

  @Override
  public long getNextIndex() {
    return log.lastIndex() + 1;
  }

  @Override
  public @Nullable TermIndex getTermIndex(long index) {
    return index < 0 || index > log.lastIndex() ? null : new Position(log.termAt(index), index);
  }

  @Override
  public @Nullable TermIndex getLastEntryTermIndex() {
    return getTermIndex(log.lastIndex());
  }

  /** A leader asks for the entries that it is about to commit, which are still in the tail. */
  @Override
  public LogEntryHeader[] getEntries(long startIndex, long endIndex) {
    LogEntryHeader[] headers = new LogEntryHeader[Math.toIntExact(endIndex - startIndex)];
    for (int i = 0; i < headers.length; i++) {
      Entry entry = log.tailEntry(startIndex + i);
      headers[i] =
          LogEntryHeader.valueOf(
              new Position(entry.term(), entry.index()),
              entry.kind() == Entry.Kind.MEMBERSHIP
                  ? LogEntryProto.LogEntryBodyCase.CONFIGURATIONENTRY
                  : LogEntryProto.LogEntryBodyCase.STATEMACHINELOGENTRY);
    }
    return headers;
  }

  @Override
  public RaftLogMetrics getRaftLogMetrics() {
    return header -> {};
  }

  @Override
  public LogEntryProto get(long index) {
    throw notForRatis("reading entries");
  }

  @Override
  public EntryWithData getEntryWithData(long index) {
    throw notForRatis("reading entries");
  }

  @Override
  protected CompletableFuture<Long> truncateImpl(long index) {
    throw notForRatis("truncating without an append");
  }

  @Override
  protected CompletableFuture<Long> purgeImpl(long index) {
    throw notForRatis("purging");
  }

  @Override
  public CompletableFuture<Long> onSnapshotInstalled(long index) {
    throw notForRatis("installing a snapshot");
  }

  private static IllegalStateException notForRatis(String work) {
    return new IllegalStateException(work + " is not Ratis's job here");
  }
}
