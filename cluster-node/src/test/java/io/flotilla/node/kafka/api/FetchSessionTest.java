package io.flotilla.node.kafka.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchRequestData.ForgottenTopic;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class FetchSessionTest {
  private static final short VERSION = 12;

  private final Semaphore room = new Semaphore(4);
  private final FetchSession session = new FetchSession(room);

  @Test
  void incrementalRequestsAddUpdateAndForgetPartitions() {
    session.apply(request(0, 0, 1), VERSION);
    FetchRequestData next = request(1, 1, 2);
    next.topics().get(0).partitions().get(0).setFetchOffset(42);
    next.forgottenTopicsData().add(new ForgottenTopic().setTopic("t").setPartitions(List.of(0)));

    assertThat(session.apply(next, VERSION))
        .extracting(entry -> entry.key().index(), entry -> entry.wanted().fetchOffset())
        .containsExactly(tuple(1, 42L), tuple(2, 0L));
    assertThat(room.availablePermits()).isEqualTo(2);
  }

  @Test
  void requestThatDoesNotContinueTheSessionIsRefused() {
    session.apply(request(0, 0), VERSION);

    assertRefused(request(2), VERSION, Errors.INVALID_FETCH_SESSION_EPOCH);
    assertRefused(request(1).setSessionId(-1), VERSION, Errors.FETCH_SESSION_ID_NOT_FOUND);
    assertRefused(request(1), (short) 13, Errors.FETCH_SESSION_TOPIC_ID_ERROR);
  }

  @Test
  void fullRequestIsServedWithoutASessionWhenThereIsNoRoom() {
    assertThat(session.apply(request(0, 0, 1, 2, 3, 4), VERSION)).hasSize(5);

    assertThat(session.id()).isEqualTo(FetchSession.NO_SESSION);
    assertThat(room.availablePermits()).isEqualTo(4);
  }

  @Test
  void sessionThatOutgrowsTheRoomEndsAndGivesItBack() {
    session.apply(request(0, 0, 1, 2), VERSION);

    assertRefused(request(1, 3, 4), VERSION, Errors.FETCH_SESSION_ID_NOT_FOUND);
    assertThat(room.availablePermits()).isEqualTo(4);
  }

  @Test
  void sessionlessRequestEndsTheSession() {
    session.apply(request(0, 0, 1), VERSION);

    assertThat(session.apply(request(-1, 3), VERSION)).hasSize(1);

    assertThat(session.id()).isEqualTo(FetchSession.NO_SESSION);
    assertThat(room.availablePermits()).isEqualTo(4);
  }

  private void assertRefused(FetchRequestData request, short version, Errors error) {
    assertThatThrownBy(() -> session.apply(request, version))
        .isInstanceOfSatisfying(Refusal.class, it -> assertThat(it.error()).isEqualTo(error));
  }

  private FetchRequestData request(int epoch, int... partitions) {
    FetchTopic topic = new FetchTopic().setTopic("t");
    for (int index : partitions) {
      topic.partitions().add(new FetchPartition().setPartition(index));
    }
    return new FetchRequestData()
        .setSessionId(session.id())
        .setSessionEpoch(epoch)
        .setTopics(List.of(topic));
  }
}
