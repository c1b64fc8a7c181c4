package io.flotilla.node.console.report;

import io.flotilla.log.DirectoryStatus;
import io.flotilla.log.LogId;
import io.flotilla.node.console.call.Calls;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the nodes have on their disks: in each directory, and in each partition that they lead. */
public final class Holdings {
  private final Sources sources;
  private final Recent<Disks> disks;
  private final Recent<Map<LogId, Contents>> contents;
  private final Recent<List<DirectoryStatus>> directories;

  /** The data directories of the nodes that answered. */
  public record Disks(List<Directory> directories) {}

  record Directory(
      int node,
      String path,
      @Nullable String failure,
      long totalBytes,
      long usableBytes,
      long logBytes) {}

  /** What a partition holds, as its leader says. */
  record Contents(long startOffset, long endOffset, long bytes) {}

  record Led(long logId, Contents contents) {}

  record AllLed(List<Led> logs) {}

  public Holdings(Sources sources, Calls calls) {
    this.sources = sources;
    Calls.Call<String, Disks> askDisks =
        calls.define(Calls.Kind.DISKS, String.class, Disks.class, none -> disksHere());
    Calls.Call<String, AllLed> askLed =
        calls.define(Calls.Kind.CONTENTS, String.class, AllLed.class, none -> ledHere());
    disks = new Recent<>(() -> askDisks.askAll("").thenApply(it -> joinDisks(it.values())));
    contents = new Recent<>(() -> askLed.askAll("").thenApply(it -> joinLed(it.values())));
    // Shared, so that a disk that hangs has one question waiting for it, and not ever more.
    directories = new Recent<>(() -> sources.cluster().directories(sources.disks()));
  }

  public CompletableFuture<Disks> disks() {
    return disks.get();
  }

  /** A partition whose leader did not answer is left out. */
  CompletableFuture<Map<LogId, Contents>> contents() {
    return contents.get();
  }

  private CompletableFuture<Disks> disksHere() {
    return directories.get().thenApply(all -> new Disks(all.stream().map(this::rowOf).toList()));
  }

  private Directory rowOf(DirectoryStatus status) {
    return new Directory(
        sources.cluster().nodeId(),
        status.path().toString(),
        status.failure(),
        status.totalBytes(),
        status.usableBytes(),
        status.logBytes().values().stream().mapToLong(Long::longValue).sum());
  }

  private CompletableFuture<AllLed> ledHere() {
    return directories
        .get()
        .thenApply(
            all ->
                new AllLed(
                    all.stream()
                        .flatMap(it -> it.logBytes().entrySet().stream())
                        .flatMap(it -> ifLed(it.getKey(), it.getValue()))
                        .toList()));
  }

  private Stream<Led> ifLed(LogId id, long bytes) {
    return Stream.ofNullable(sources.host().log(id))
        .filter(log -> log.servingEpoch() >= 0)
        .map(
            log ->
                new Led(id.value(), new Contents(log.startOffset(), log.committedOffset(), bytes)));
  }

  private static Disks joinDisks(Collection<Disks> shares) {
    return new Disks(shares.stream().flatMap(it -> it.directories().stream()).toList());
  }

  /** During a change of leader two nodes may answer for a log, and the one with more is newer. */
  private static Map<LogId, Contents> joinLed(Collection<AllLed> shares) {
    return shares.stream()
        .flatMap(it -> it.logs().stream())
        .collect(
            Collectors.toMap(
                it -> new LogId(it.logId()),
                Led::contents,
                BinaryOperator.maxBy(Comparator.comparingLong(Contents::endOffset))));
  }
}
