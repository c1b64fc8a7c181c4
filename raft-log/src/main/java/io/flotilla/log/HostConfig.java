package io.flotilla.log;

import static java.util.Objects.requireNonNull;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The settings of a host.
 *
 * @param directories the data directories, each created if it is missing
 * @param bindAddress where to listen for other nodes; a cluster of one does not listen
 * @param founders the peer address of every founding node, this one included, by node id; a name is
 *     resolved again at each attempt to connect
 * @param electionTimeout how long a node may be silent before it counts as gone
 * @param replicaLagTime how long a follower may take to catch up and still count as in sync
 * @param producerExpiry how long a log remembers an idle producer's sequence numbers
 * @param scrubInterval how often all stored records are read and checked
 * @param retentionInterval how often a leader looks for segments that have expired
 * @param compactionInterval how often a leader looks whether a compaction is due
 * @param compactionBufferBytes the memory for the keys of a compaction, beyond which it uses a file
 * @param journalFileBytes the size of one journal file; a checkpoint is taken every eight
 * @param reservedDiskBytes the disk counts as full once it has less room than this
 */
public record HostConfig(
    int nodeId,
    List<Path> directories,
    InetSocketAddress bindAddress,
    Map<Integer, InetSocketAddress> founders,
    Duration electionTimeout,
    Duration replicaLagTime,
    Duration producerExpiry,
    Duration scrubInterval,
    Duration retentionInterval,
    Duration compactionInterval,
    int compactionBufferBytes,
    int journalFileBytes,
    long reservedDiskBytes) {
  public static final Duration DEFAULT_ELECTION_TIMEOUT = Duration.ofSeconds(2);
  public static final Duration DEFAULT_REPLICA_LAG_TIME = Duration.ofSeconds(30);
  public static final Duration DEFAULT_PRODUCER_EXPIRY = Duration.ofDays(1);
  public static final Duration DEFAULT_SCRUB_INTERVAL = Duration.ofDays(7);
  public static final Duration DEFAULT_RETENTION_INTERVAL = Duration.ofMinutes(5);
  public static final Duration DEFAULT_COMPACTION_INTERVAL = Duration.ofSeconds(15);
  public static final int MIN_COMPACTION_BUFFER_BYTES = 128 << 10;
  public static final int DEFAULT_COMPACTION_BUFFER_BYTES = 32 << 20;
  public static final int MIN_JOURNAL_FILE_BYTES = 64 << 10;
  public static final int DEFAULT_JOURNAL_FILE_BYTES = 16 << 20;
  public static final long DEFAULT_RESERVED_DISK_BYTES = 256 << 20;

  public HostConfig {
    founders = Map.copyOf(founders);
    if (!founders.containsKey(nodeId)) {
      throw new IllegalArgumentException(
          "node " + nodeId + " is not one of the founders " + founders.keySet());
    }
    directories = List.copyOf(directories);
    if (directories.isEmpty()) {
      throw new IllegalArgumentException("a node needs a data directory");
    }
    if (compactionBufferBytes < MIN_COMPACTION_BUFFER_BYTES) {
      throw new IllegalArgumentException(
          "compaction cannot work in " + compactionBufferBytes + " bytes");
    }
    if (journalFileBytes < MIN_JOURNAL_FILE_BYTES) {
      throw new IllegalArgumentException(
          "a journal file cannot have " + journalFileBytes + " bytes");
    }
  }

  /** The founders' node ids, in order. */
  public List<Integer> founderIds() {
    return founders.keySet().stream().sorted().toList();
  }

  /** A founder that listens on its own peer address, with the default of every other setting. */
  public static HostConfig of(
      int nodeId, Path directory, Map<Integer, InetSocketAddress> founders) {
    return new HostConfig(
        nodeId,
        List.of(directory),
        requireNonNull(founders.get(nodeId), "the node is not a founder"),
        founders,
        DEFAULT_ELECTION_TIMEOUT,
        DEFAULT_REPLICA_LAG_TIME,
        DEFAULT_PRODUCER_EXPIRY,
        DEFAULT_SCRUB_INTERVAL,
        DEFAULT_RETENTION_INTERVAL,
        DEFAULT_COMPACTION_INTERVAL,
        DEFAULT_COMPACTION_BUFFER_BYTES,
        DEFAULT_JOURNAL_FILE_BYTES,
        DEFAULT_RESERVED_DISK_BYTES);
  }
}
