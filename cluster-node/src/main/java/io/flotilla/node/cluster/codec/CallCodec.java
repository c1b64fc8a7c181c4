package io.flotilla.node.cluster.codec;

import io.flotilla.node.cluster.decision.Call;
import io.flotilla.node.cluster.decision.Command;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.SettingsChange;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;

/** The format of a call between nodes. A tag is never reused. */
public final class CallCodec {
  private static final int FORMAT_VERSION = 1;

  private static final int PROPOSAL = 1;
  private static final int CATCH_UP = 2;

  private static final int REGISTER_NODE = 1;
  private static final int CREATE_TOPIC = 2;
  private static final int DELETE_TOPIC_BY_NAME = 3;
  private static final int DELETE_TOPIC_BY_ID = 4;
  private static final int ADD_PARTITIONS = 5;
  private static final int ALTER_SETTINGS = 6;
  private static final int RESERVE_PRODUCER_IDS = 7;

  private CallCodec() {}

  public static byte[] encode(Call call) {
    Encoder out = new Encoder(FORMAT_VERSION);
    if (call instanceof Call.Proposal proposal) {
      write(out.tag(PROPOSAL).uuid(proposal.id()), proposal.command());
      out.bool(proposal.validateOnly());
    } else {
      Call.CatchUp catchUp = (Call.CatchUp) call;
      out.tag(CATCH_UP).int64(catchUp.endOffset());
      out.int64(catchUp.firstLogId()).int32(catchUp.logCount());
    }
    return out.toBytes();
  }

  /** Throws IllegalArgumentException if the bytes are not a call that this version knows. */
  public static Call decode(byte[] bytes) {
    return Decoder.read(ByteBuffer.wrap(bytes), FORMAT_VERSION, CallCodec::readCall);
  }

  private static void write(Encoder out, Command command) {
    if (command instanceof Command.RegisterNode register) {
      out.tag(REGISTER_NODE).registration(register.registration());
    } else if (command instanceof Command.CreateTopic create) {
      NewTopic topic = create.topic();
      out.tag(CREATE_TOPIC).uuid(create.topicId()).string(topic.name());
      out.int32(topic.partitionCount()).int32(topic.replicationFactor());
      out.each(topic.assignments(), nodes -> out.each(nodes, out::int32));
      out.settings(topic.settings());
    } else if (command instanceof Command.DeleteTopicByName delete) {
      out.tag(DELETE_TOPIC_BY_NAME).string(delete.name());
    } else if (command instanceof Command.DeleteTopicById delete) {
      out.tag(DELETE_TOPIC_BY_ID).uuid(delete.topicId());
    } else if (command instanceof Command.AddPartitions add) {
      out.tag(ADD_PARTITIONS).string(add.name()).int32(add.totalCount());
      out.each(add.assignments(), nodes -> out.each(nodes, out::int32));
    } else if (command instanceof Command.AlterSettings alter) {
      SettingsChange change = alter.change();
      out.tag(ALTER_SETTINGS).string(alter.name()).settings(change.set());
      out.each(change.removed(), out::string).bool(change.removeOthers());
    } else {
      out.tag(RESERVE_PRODUCER_IDS);
    }
  }

  private static Call readCall(Decoder in) {
    int tag = in.tag();
    return switch (tag) {
      case PROPOSAL -> new Call.Proposal(in.uuid(), readCommand(in), in.bool());
      case CATCH_UP -> new Call.CatchUp(in.int64(), in.int64(), in.int32());
      default -> throw Decoder.unknown("call", tag);
    };
  }

  private static Command readCommand(Decoder in) {
    int tag = in.tag();
    return switch (tag) {
      case REGISTER_NODE -> new Command.RegisterNode(in.registration());
      case CREATE_TOPIC ->
          new Command.CreateTopic(
              in.uuid(),
              new NewTopic(
                  in.string(), in.int32(), in.int32(), readAssignments(in), in.settings()));
      case DELETE_TOPIC_BY_NAME -> new Command.DeleteTopicByName(in.string());
      case DELETE_TOPIC_BY_ID -> new Command.DeleteTopicById(in.uuid());
      case ADD_PARTITIONS ->
          new Command.AddPartitions(in.string(), in.int32(), readAssignments(in));
      case ALTER_SETTINGS ->
          new Command.AlterSettings(
              in.string(),
              new SettingsChange(in.settings(), Set.copyOf(in.list(in::string)), in.bool()));
      case RESERVE_PRODUCER_IDS -> new Command.ReserveProducerIds();
      default -> throw Decoder.unknown("command", tag);
    };
  }

  private static List<List<Integer>> readAssignments(Decoder in) {
    return in.list(() -> in.list(in::int32));
  }
}
