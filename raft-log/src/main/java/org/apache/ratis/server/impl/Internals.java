package org.apache.ratis.server.impl;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorageImpl;
import org.apache.ratis.util.MemoizedSupplier;

/**
 * The private members of Ratis that the seam needs. All are looked up when this class loads, so
 * another version of Ratis fails at the start and not in the middle of an election.
 */
final class Internals {
  private static final String PINNED_VERSION = "3.3.0";

  private static final Field MEMOIZED_VALUE =
      field(MemoizedSupplier.class.getSuperclass(), "value");
  private static final Field ROLE = field(RaftServerImpl.class, "role");
  private static final Field JMX_ADAPTER = field(RaftServerImpl.class, "jmxAdapter");
  private static final Field LOG = field(ServerState.class, "log");
  private static final Field STORAGE = field(ServerState.class, "raftStorage");
  private static final Field UPDATER = field(ServerState.class, "stateMachineUpdater");
  private static final Field LEADER_STATE = field(RoleInfo.class, "leaderState");
  private static final Field STARTUP_ENTRY = field(LeaderStateImpl.class, "startupLogEntry");
  private static final Field UPDATE_COMMIT = field(LeaderStateImpl.class, "updateCommitEvent");

  private Internals() {}

  /**
   * Loads this class, and checks that the rest of Ratis is the release that the seam was made for.
   */
  static void check() {
    Properties ratis = new Properties();
    try (InputStream in =
        RaftServerImpl.class.getResourceAsStream(
            "/META-INF/maven/org.apache.ratis/ratis-server/pom.properties")) {
      ratis.load(requireNonNull(in, "Ratis does not state its version"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!PINNED_VERSION.equals(ratis.getProperty("version"))) {
      throw new IllegalStateException(
          "Flotilla needs Ratis " + PINNED_VERSION + ", but found " + ratis.getProperty("version"));
    }
  }

  static void setRoles(RaftServerImpl server, RoleInfo roles) {
    set(ROLE, server, roles);
  }

  static void setJmxAdapter(RaftServerImpl server, RaftServerJmxAdapter adapter) {
    set(JMX_ADAPTER, server, adapter);
  }

  static void setLog(ServerState state, RaftLog log) {
    set(MEMOIZED_VALUE, get(LOG, state), log);
  }

  static void setStorage(ServerState state, RaftStorageImpl storage) {
    set(MEMOIZED_VALUE, get(STORAGE, state), storage);
  }

  static void setUpdater(ServerState state, StateMachineUpdater updater) {
    set(MEMOIZED_VALUE, get(UPDATER, state), updater);
  }

  @SuppressWarnings("unchecked")
  static void setLeaderState(RoleInfo roles, LeaderStateImpl leader) {
    ((AtomicReference<LeaderStateImpl>) get(LEADER_STATE, roles)).set(leader);
  }

  static void appendStartupEntry(LeaderStateImpl leader) {
    requireNonNull(((Supplier<?>) get(STARTUP_ENTRY, leader)).get());
  }

  static LeaderStateImpl.StateUpdateEvent updateCommitEvent(LeaderStateImpl leader) {
    return (LeaderStateImpl.StateUpdateEvent) get(UPDATE_COMMIT, leader);
  }

  static Field field(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(
          "Flotilla needs Ratis "
              + PINNED_VERSION
              + ": "
              + type.getSimpleName()
              + "."
              + name
              + " is missing",
          e);
    }
  }

  private static Object get(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field + " cannot be read", e);
    }
  }

  private static void set(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field + " cannot be set", e);
    }
  }
}
