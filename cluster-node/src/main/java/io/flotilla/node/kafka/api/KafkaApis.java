package io.flotilla.node.kafka.api;

import static java.util.Objects.requireNonNull;

import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.kafka.wire.Client;
import io.flotilla.node.kafka.wire.Request;
import io.flotilla.node.kafka.wire.Service;
import io.flotilla.node.partition.Appender;
import io.flotilla.node.partition.OffsetLookup;
import io.flotilla.node.partition.Recompressor;
import io.flotilla.node.settings.Settings;
import io.flotilla.node.traffic.Traffic;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/** The APIs that a node serves. Each connection gets handlers of its own, with their own state. */
public final class KafkaApis {
  private static final int MAX_PARTITIONS_IN_FETCH_SESSIONS = 100_000;

  private final Settings settings;
  private final Cluster cluster;
  private final Groups groups;
  private final Executor workers;
  private final InstantSource clock;
  private final Traffic traffic;
  private final Recompressor recompressor = new Recompressor();
  private final Semaphore fetchSessionRoom = new Semaphore(MAX_PARTITIONS_IN_FETCH_SESSIONS);

  /** The workers take what is too slow for an event loop, such as decompression. */
  public KafkaApis(
      Settings settings,
      Cluster cluster,
      Groups groups,
      Executor workers,
      InstantSource clock,
      Traffic traffic) {
    this.settings = settings;
    this.cluster = cluster;
    this.groups = groups;
    this.workers = workers;
    this.clock = clock;
    this.traffic = traffic;
  }

  /** The service for a client that came in on the listener of this name. */
  public Service serviceFor(Client client, String listenerName) {
    Brokers brokers = new Brokers(cluster, listenerName);
    ErrorCounter errors = new ErrorCounter(traffic);
    Map<ApiKeys, Handler<?>> handlers = new EnumMap<>(ApiKeys.class);
    Stream.<Handler<?>>of(
            new ApiVersionsHandler(cluster, handlers.values()),
            new MetadataHandler(settings, cluster, brokers, client),
            new ProduceHandler(
                cluster,
                brokers,
                new Appender(client.loop(), workers, recompressor, clock, traffic),
                errors),
            new FetchHandler(
                settings, cluster, brokers, client, new FetchSession(fetchSessionRoom), traffic),
            new ListOffsetsHandler(cluster, new OffsetLookup(workers)),
            new OffsetForLeaderEpochHandler(cluster),
            new DeleteRecordsHandler(cluster),
            new InitProducerIdHandler(cluster),
            new FindCoordinatorHandler(groups, brokers),
            new JoinGroupHandler(groups, client),
            new SyncGroupHandler(groups),
            new HeartbeatHandler(groups),
            new LeaveGroupHandler(groups),
            new ConsumerGroupHeartbeatHandler(groups, client),
            new OffsetCommitHandler(cluster, groups),
            new OffsetFetchHandler(cluster, groups),
            new OffsetDeleteHandler(cluster, groups),
            new ListGroupsHandler(groups),
            new DescribeGroupsHandler(groups),
            new ConsumerGroupDescribeHandler(cluster, groups),
            new DeleteGroupsHandler(groups),
            new CreateTopicsHandler(settings, cluster),
            new DeleteTopicsHandler(cluster),
            new CreatePartitionsHandler(cluster),
            new DescribeTopicPartitionsHandler(cluster, brokers),
            new DescribeClusterHandler(cluster, brokers),
            new DescribeLogDirsHandler(cluster, workers),
            new DescribeConfigsHandler(settings, cluster),
            new AlterConfigsHandler(cluster),
            new IncrementalAlterConfigsHandler(cluster))
        .forEach(handler -> handlers.put(handler.api(), handler));
    return new Dispatcher(handlers, errors);
  }

  private record Dispatcher(Map<ApiKeys, Handler<?>> handlers, ErrorCounter errors)
      implements Service {
    @Override
    public boolean serves(ApiKeys api, short version) {
      Handler<?> handler = handlers.get(api);
      return handler != null && handler.serves(version);
    }

    @Override
    public CompletableFuture<? extends ApiMessage> serve(Request request) {
      CompletableFuture<? extends ApiMessage> reply =
          requireNonNull(handlers.get(request.api())).serve(request);
      errors.watch(request.api(), reply);
      return reply;
    }

    @Override
    public void stopWaiting() {
      handlers.values().forEach(Handler::stopWaiting);
    }

    @Override
    public void close() {
      handlers.values().forEach(Handler::close);
    }
  }
}
