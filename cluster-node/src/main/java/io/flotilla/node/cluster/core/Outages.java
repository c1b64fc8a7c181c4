package io.flotilla.node.cluster.core;

import static java.util.stream.Collectors.joining;

import io.flotilla.log.HostConfig;
import io.flotilla.log.LogId;
import io.flotilla.log.StartException;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Topic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator of each replica that is offline for good. Owned by the core thread. */
final class Outages {
  private static final Logger LOG = LoggerFactory.getLogger(Outages.class);

  private final LocalImage image;
  private final HostConfig host;

  /** At the start, the host may report a log before the image can name it. */
  private final Map<LogId, String> waiting = new HashMap<>();

  Outages(LocalImage image, HostConfig host) {
    this.image = image;
    this.host = host;
  }

  /** Throws if it is the metadata of a lone node, which can then do nothing. */
  void report(LogId id, String reason) {
    if (!id.equals(MetadataImage.LOG_ID)) {
      waiting.put(id, reason);
      reportWaiting();
      return;
    }
    String sentence =
        "The cluster's metadata cannot be repaired: %s; %s.".formatted(reason, restoreAdvice());
    if (host.founders().size() == 1) {
      throw new StartException(sentence);
    }
    LOG.error(sentence);
  }

  /** Those that the image cannot name yet are reported when it tries to open them. */
  void reportDirectory(Path directory, Set<LogId> replicas) {
    List<String> names = new ArrayList<>();
    for (Topic topic : image.get().topics()) {
      topic.partitions().stream()
          .filter(partition -> replicas.contains(partition.logId()))
          .forEach(partition -> names.add(topic.name() + "-" + partition.index()));
    }
    if (!names.isEmpty()) {
      LOG.error(
          "These partitions are offline on this node until it restarts with {} repaired or replaced: {}.",
          directory,
          String.join(", ", names));
    }
  }

  void reportWaiting() {
    if (waiting.isEmpty()) {
      return;
    }
    for (Topic topic : image.get().topics()) {
      for (Partition partition : topic.partitions()) {
        String reason = waiting.remove(partition.logId());
        if (reason != null) {
          LOG.error(
              "Partition {}-{} is damaged and stays offline on this node: {}. Delete the topic and create it again, or {}.",
              topic.name(),
              partition.index(),
              reason,
              restoreAdvice());
        }
      }
    }
    waiting.keySet().removeIf(id -> id.value() < image.get().nextLogId());
  }

  /** One node on an old copy of its directory would have forgotten its votes, and not know it. */
  private String restoreAdvice() {
    return host.founders().size() == 1
        ? "restore "
            + host.directories().stream().map(Path::toString).collect(joining(" and "))
            + " from a backup"
        : "restore every node, and not just this one, from one backup";
  }
}
