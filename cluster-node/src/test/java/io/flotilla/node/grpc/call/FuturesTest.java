package io.flotilla.node.grpc.call;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.v1.CommonProto.Failure;
import io.flotilla.v1.CommonProto.Failure.Reason;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FuturesTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theLastRefusalSaysWhetherAnEarlierAttemptMayHaveGotThrough(boolean mayHave) {
    Refusal first = Refusal.of(Reason.UNAVAILABLE, "The coordinator has moved.");
    Iterator<Refusal> answers =
        List.of(mayHave ? first.inDoubt() : first, Refusal.of(Reason.MEMBER_FENCED, "Too late."))
            .iterator();

    Failure told =
        Futures.<Failure>persist(GlobalEventExecutor.INSTANCE, () -> failedFuture(answers.next()))
            .exceptionally(cause -> Refusal.of(cause).failure())
            .join();

    assertThat(told.getReason()).isEqualTo(Reason.MEMBER_FENCED);
    assertThat(told.getOutcomeUnknown()).isEqualTo(mayHave);
  }
}
