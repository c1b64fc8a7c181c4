package io.flotilla.node.console.report;

import static java.util.stream.Collectors.groupingBy;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.console.call.Calls;
import io.flotilla.node.console.call.Refusals;
import io.flotilla.node.groups.GroupState;
import io.flotilla.node.groups.GroupSummary;
import io.flotilla.node.groups.GroupType;
import io.flotilla.node.groups.Identity;
import io.flotilla.node.groups.Member;
import io.flotilla.node.groups.Position;
import io.flotilla.node.http.HttpRefusal;
import io.flotilla.node.lag.Lags;
import io.flotilla.node.lag.PartitionLag;
import io.flotilla.node.metadata.TopicNames;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Consumer groups and their lag. Each coordinator sums up its own, so few rows cross the network.
 */
public final class GroupReports {
  /** Short enough that a coordinator still answers a hurried call if a leader is frozen. */
  private static final Duration HURRIED_WAIT = Duration.ofMillis(250);

  private final Sources sources;
  private final Lags hurriedLags;
  private final Recent<Listing> all;
  private final Recent<Listing> allInAHurry;
  private final Calls.Call<Wanted, Description> descriptions;

  record Wanted(String id, boolean hurried) {}

  /**
   * In the order of their ids.
   *
   * @param complete whether every coordinator answered
   */
  public record Listing(boolean complete, List<Summary> groups) {}

  /** All that is known of one group. */
  public record Description(
      Summary summary, List<MemberRow> members, List<PartitionRow> partitions) {}

  record Summary(
      String id,
      GroupState state,
      GroupType protocol,
      int coordinator,
      List<String> topics,
      @Nullable LagFigures lag) {}

  record MemberRow(String id, String clientId, String host, @Nullable String instanceId) {}

  /** The owner is the id of a member. */
  record PartitionRow(
      String topic,
      int partition,
      @Nullable String owner,
      @Nullable Long committedOffset,
      @Nullable Long endOffset,
      @Nullable LagFigures lag) {}

  public GroupReports(Sources sources, Calls calls) {
    this.sources = sources;
    hurriedLags = sources.lags().within(HURRIED_WAIT);
    all = listing(calls, Calls.Kind.GROUPS, sources.lags());
    allInAHurry = listing(calls, Calls.Kind.HURRIED_GROUPS, hurriedLags);
    descriptions =
        calls.define(Calls.Kind.GROUP, Wanted.class, Description.class, this::describeHere);
  }

  /** A hurried answer goes without the figures of a node that is slow or frozen. */
  public CompletableFuture<Listing> list(boolean hurried) {
    return (hurried ? allInAHurry : all).get();
  }

  public CompletableFuture<Description> describe(String id, boolean hurried) {
    // Looking for a coordinator would create this topic, and the console changes nothing.
    if (sources.cluster().image().topic(TopicNames.OFFSETS) == null) {
      throw new HttpRefusal(404, "The cluster has no consumer groups yet.");
    }
    return Refusals.explained(sources.groups().locate(id), sources.worker())
        .thenCompose(nodeId -> descriptions.ask(nodeId, new Wanted(id, hurried)));
  }

  private Recent<Listing> listing(Calls calls, Calls.Kind kind, Lags lags) {
    Recent<Listing> own = new Recent<>(() -> listHere(lags));
    Calls.Call<String, Listing> shares =
        calls.define(kind, String.class, Listing.class, none -> own.get());
    return new Recent<>(() -> shares.askAll("").thenApply(this::join));
  }

  private Listing join(Map<Integer, Listing> shares) {
    Cluster cluster = sources.cluster();
    // A group whose coordinator has just changed may be in two shares.
    Map<String, Summary> byId = new TreeMap<>();
    shares.values().forEach(share -> share.groups().forEach(it -> byId.put(it.id(), it)));
    boolean complete =
        Stream.ofNullable(cluster.image().topic(TopicNames.OFFSETS))
            .flatMap(topic -> topic.partitions().stream())
            .allMatch(it -> shares.containsKey(cluster.leadership(it).leader()));
    return new Listing(complete, List.copyOf(byId.values()));
  }

  private CompletableFuture<Listing> listHere(Lags lags) {
    return sources
        .groups()
        .list()
        .thenCombineAsync(
            lags.ofGroupsHere(),
            (groups, rows) -> {
              Map<String, List<PartitionLag>> byGroup =
                  rows.stream().collect(groupingBy(it -> it.position().groupId()));
              return new Listing(
                  true,
                  groups.stream()
                      .map(it -> summaryOf(it, byGroup.getOrDefault(it.id(), List.of())))
                      .toList());
            },
            sources.worker());
  }

  private CompletableFuture<Description> describeHere(Wanted wanted) {
    Lags lags = wanted.hurried() ? hurriedLags : sources.lags();
    return sources
        .groups()
        .describe(wanted.id())
        .thenCombineAsync(
            lags.ofGroup(wanted.id()),
            (group, rows) ->
                new Description(
                    summaryOf(group.summary(), rows),
                    group.members().stream().map(GroupReports::rowOf).toList(),
                    rows.stream().map(GroupReports::rowOf).toList()),
            sources.worker());
  }

  private Summary summaryOf(GroupSummary group, List<PartitionLag> rows) {
    return new Summary(
        group.id(),
        group.state(),
        group.type(),
        sources.cluster().nodeId(),
        rows.stream().map(PartitionLag::topic).distinct().toList(),
        LagFigures.of(rows));
  }

  private static MemberRow rowOf(Member member) {
    Identity identity = member.identity();
    return new MemberRow(member.id(), identity.clientId(), identity.host(), identity.instanceId());
  }

  private static PartitionRow rowOf(PartitionLag row) {
    Position position = row.position();
    OptionalLong committed = position.committedOffset();
    return new PartitionRow(
        row.topic(),
        position.partition().index(),
        position.owner() == null ? null : position.owner().memberId(),
        committed.isPresent() ? committed.getAsLong() : null,
        row.extent() == null ? null : row.extent().endOffset(),
        LagFigures.of(List.of(row)));
  }
}
