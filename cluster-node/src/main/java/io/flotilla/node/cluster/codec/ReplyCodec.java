package io.flotilla.node.cluster.codec;

import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.cluster.decision.Answer;
import io.flotilla.node.cluster.decision.Reply;
import java.nio.ByteBuffer;

/** The format of the reply to a proposal. A tag is never reused. */
public final class ReplyCodec {
  private static final int FORMAT_VERSION = 1;

  private static final int REGISTERED = 1;
  private static final int TOPIC_CHANGED = 2;
  private static final int PRODUCER_IDS = 3;
  private static final int REFUSED = 4;
  private static final int UNDECIDED = 5;

  private ReplyCodec() {}

  public static byte[] encode(Reply reply) {
    Encoder out = new Encoder(FORMAT_VERSION);
    Answer answer = reply.answer();
    if (answer instanceof Answer.Registered) {
      out.tag(REGISTERED);
    } else if (answer instanceof Answer.TopicChanged changed) {
      out.tag(TOPIC_CHANGED).summary(changed.topic());
    } else if (answer instanceof Answer.ProducerIds ids) {
      out.tag(PRODUCER_IDS).int64(ids.first()).int32(ids.count());
    } else if (answer instanceof Answer.Refused refused) {
      out.tag(REFUSED).string(refused.reason().name()).string(refused.message());
    } else {
      out.tag(UNDECIDED);
    }
    return out.int64(reply.endOffset()).toBytes();
  }

  /** Throws IllegalArgumentException if the bytes are not a reply that this version knows. */
  public static Reply decode(byte[] bytes) {
    return Decoder.read(
        ByteBuffer.wrap(bytes), FORMAT_VERSION, in -> new Reply(readAnswer(in), in.int64()));
  }

  private static Answer readAnswer(Decoder in) {
    int tag = in.tag();
    return switch (tag) {
      case REGISTERED -> new Answer.Registered();
      case TOPIC_CHANGED -> new Answer.TopicChanged(in.summary());
      case PRODUCER_IDS -> new Answer.ProducerIds(in.int64(), in.int32());
      case REFUSED -> new Answer.Refused(Reason.valueOf(in.string()), in.string());
      case UNDECIDED -> new Answer.Undecided();
      default -> throw Decoder.unknown("answer", tag);
    };
  }
}
