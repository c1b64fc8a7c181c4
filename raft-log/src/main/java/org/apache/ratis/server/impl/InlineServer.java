package org.apache.ratis.server.impl;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.Executor;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.statemachine.impl.BaseStateMachine;

/**
 * What the groups of one node share. The Ratis server inside is never started, so it opens no port
 * and runs no pause monitor; groups are built directly, and not through its one management thread.
 */
public final class InlineServer {
  private final RaftServerProxy proxy;
  private final File unusedDirectory;
  private final Executor owner;

  /**
   * Prepares for groups that all run on one thread.
   *
   * @param unusedDirectory where Ratis would look for files of its own; it is never created
   */
  public InlineServer(RaftPeerId id, File unusedDirectory, Executor owner) {
    Internals.check();
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new InlineRpc());
    // Composing would acknowledge entries before they are appended.
    RaftServerConfigKeys.Log.setAppendEntriesComposeEnabled(properties, false);
    RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);
    this.proxy =
        new RaftServerProxy(
            id,
            group -> new BaseStateMachine(),
            properties,
            new Parameters(),
            Thread.currentThread().getThreadGroup());
    this.unusedDirectory = unusedDirectory;
    this.owner = owner;
  }

  public RaftProperties properties() {
    return proxy.getProperties();
  }

  /** Starts a group as a follower, on an open log. */
  public InlineDivision start(RaftGroup group, RaftLog log, InlineDivision.Driver driver)
      throws IOException {
    InlineDivision division = new InlineDivision(group, proxy, owner, driver);
    division.start(log, unusedDirectory);
    return division;
  }
}
