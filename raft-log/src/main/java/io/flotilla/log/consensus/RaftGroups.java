package io.flotilla.log.consensus;

import io.flotilla.log.store.Storage;
import io.flotilla.log.store.StoredLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import org.apache.ratis.server.impl.InlineServer;

/** Starts the Raft groups of one node. */
public final class RaftGroups {
  private final int self;

  private final InlineServer server;

  public RaftGroups(int self, Path directory, Executor loop) {
    this.self = self;

    this.server =
        new InlineServer(Consensus.peerId(self), directory.resolve("unused").toFile(), loop);
  }

  /** Starts a group as a follower that knows no leader. */
  public Consensus start(Storage storage, StoredLog log, Consensus.Driver driver) {
    try {
      return new Consensus(server, self, storage, log, driver);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
