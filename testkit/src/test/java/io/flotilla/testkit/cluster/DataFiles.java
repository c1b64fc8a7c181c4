package io.flotilla.testkit.cluster;

import io.flotilla.log.LogId;
import io.flotilla.testkit.EmbeddedCluster;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a node has on its disks. Files may come and go while it looks. */
final class DataFiles {
  private DataFiles() {}

  /** Where a replica's files would be, in each data directory. */
  static List<Path> foldersOf(EmbeddedCluster cluster, int nodeId, LogId log) {
    return cluster.settings(nodeId).hostConfig().directories().stream()
        .map(directory -> directory.resolve("logs").resolve(log.toString()))
        .toList();
  }

  static long bytesOf(EmbeddedCluster cluster, int nodeId, LogId log) {
    return foldersOf(cluster, nodeId, log).stream()
        .flatMap(folder -> Stream.ofNullable(folder.toFile().listFiles()))
        .flatMap(Stream::of)
        .mapToLong(File::length)
        .sum();
  }
}
