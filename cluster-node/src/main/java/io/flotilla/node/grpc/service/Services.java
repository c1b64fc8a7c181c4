package io.flotilla.node.grpc.service;

import io.flotilla.node.grpc.call.Backlog;
import io.flotilla.node.grpc.call.Methods;
import io.flotilla.node.grpc.call.Relay;
import io.flotilla.v1.AdminServiceGrpc;
import io.flotilla.v1.GroupServiceGrpc;
import io.flotilla.v1.RecordServiceGrpc;
import io.grpc.ServerServiceDefinition;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The table of the contract's methods. Safe to use from any thread. */
public final class Services {
  private static final int MAX_UNSENT_REPLY_BYTES = 64 << 20;

  private final Backend backend;
  private final Backlog replies = new Backlog(MAX_UNSENT_REPLY_BYTES);
  private final Relay relay;
  private final Topics topics;
  private final Writes writes;
  private final Reads reads;
  private final Places places;
  private final GroupCalls groups;
  private final GroupReports reports;
  private final TopicAdmin admin;

  public Services(Backend backend) {
    this.backend = backend;
    relay = new Relay(backend.cluster().nodeId(), backend.host(), backend.threads().worker());
    topics = new Topics(backend);
    writes = new Writes(backend, topics, relay);
    reads = new Reads(backend, topics, relay);
    places = new Places(backend, topics, relay);
    groups = new GroupCalls(backend, topics, relay);
    reports = new GroupReports(backend, relay);
    admin = new TopicAdmin(backend, topics, relay);
  }

  /** Answers a request that another node passes on. */
  public CompletableFuture<byte[]> answer(byte[] request) {
    return relay.answer(request);
  }

  /** The services for the clients of one listener, whose connections run on the given loops. */
  public List<ServerServiceDefinition> forListener(String name, EventLoopGroup loops) {
    return List.of(recordService(loops), groupService(), adminService(name));
  }

  private ServerServiceDefinition recordService(EventLoopGroup loops) {
    Sends sends = new Sends(topics, writes, backend.threads().worker());
    return methods(RecordServiceGrpc.getServiceDescriptor())
        .unary(RecordServiceGrpc.getSendMethod(), sends::send)
        .bothStreams(
            RecordServiceGrpc.getProduceMethod(),
            caller ->
                ProduceStream.open(writes, caller, currentOf(loops), backend.threads().worker()))
        .unary(RecordServiceGrpc.getCreateProducerIdMethod(), request -> writes.createProducerId())
        .serverStream(
            RecordServiceGrpc.getConsumeMethod(),
            (request, caller) ->
                new ConsumeStream(topics, reads, replies, caller, backend.threads().worker())
                    .start(request, places))
        .unaryOnLoop(
            RecordServiceGrpc.getFetchMethod(),
            request -> {
              replies.checkRoom();
              return reads.here(request, currentOf(loops));
            })
        .unary(RecordServiceGrpc.getFindOffsetsMethod(), places::find)
        .build();
  }

  private ServerServiceDefinition groupService() {
    return methods(GroupServiceGrpc.getServiceDescriptor())
        .unaryWithCaller(GroupServiceGrpc.getHeartbeatMethod(), groups::heartbeat)
        .unary(GroupServiceGrpc.getCommitOffsetsMethod(), groups::commitOffsets)
        .unary(GroupServiceGrpc.getGetOffsetsMethod(), groups::getOffsets)
        .unary(GroupServiceGrpc.getDeleteOffsetsMethod(), groups::deleteOffsets)
        .unary(GroupServiceGrpc.getDeleteGroupMethod(), groups::deleteGroup)
        .unary(GroupServiceGrpc.getListGroupsMethod(), reports::listGroups)
        .unary(GroupServiceGrpc.getGetGroupMethod(), reports::getGroup)
        .unary(GroupServiceGrpc.getGetLagMethod(), reports::getLag)
        .build();
  }

  private ServerServiceDefinition adminService(String listenerName) {
    Overview overview = new Overview(backend.cluster(), topics, listenerName);
    return methods(AdminServiceGrpc.getServiceDescriptor())
        .unary(AdminServiceGrpc.getGetClusterMethod(), request -> overview.getCluster())
        .unary(AdminServiceGrpc.getListTopicsMethod(), request -> overview.listTopics())
        .unary(AdminServiceGrpc.getGetTopicMethod(), overview::getTopic)
        .unary(AdminServiceGrpc.getCreateTopicMethod(), admin::createTopic)
        .unary(AdminServiceGrpc.getAddPartitionsMethod(), admin::addPartitions)
        .unary(AdminServiceGrpc.getDeleteTopicMethod(), admin::deleteTopic)
        .unary(AdminServiceGrpc.getDeleteRecordsMethod(), admin::deleteRecords)
        .unary(AdminServiceGrpc.getGetSettingsMethod(), admin::getSettings)
        .unary(AdminServiceGrpc.getAlterSettingsMethod(), admin::alterSettings)
        .build();
  }

  private Methods methods(io.grpc.ServiceDescriptor service) {
    return new Methods(service, backend.threads().worker(), replies, backend.traffic());
  }

  private static EventExecutor currentOf(EventLoopGroup loops) {
    for (EventExecutor loop : loops) {
      if (loop.inEventLoop()) {
        return loop;
      }
    }
    throw new IllegalStateException("A call has started outside the event loops.");
  }
}
