package io.flotilla.node.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SamplerTest {
  private final List<CompletableFuture<String>> questions = new ArrayList<>();
  private long nowNanos;
  private final Sampler<String> sampler = new Sampler<>(this::ask, () -> nowNanos);

  @Test
  void aSourceThatHangsIsAskedOnceAndItsLastAnswerIsShownForAWhile() {
    CompletableFuture<?> first = sampler.refresh();
    questions.get(0).complete("first");
    assertThat(first).isDone();

    nowNanos += Duration.ofSeconds(15).toNanos();
    sampler.refresh().join();
    sampler.refresh().join();
    assertThat(questions).hasSize(2);
    assertThat(sampler.value()).contains("first");
    assertThat(sampler.age()).hasSeconds(15);

    nowNanos += Duration.ofMinutes(2).toNanos();
    assertThat(sampler.value()).isEmpty();
  }

  @Test
  void aFailureFailsNoScrapeAndTheNextOneAsksAgain() {
    CompletableFuture<?> first = sampler.refresh();
    questions.get(0).completeExceptionally(new IllegalStateException());
    assertThat(first).isCompleted();

    sampler.refresh();
    questions.get(1).complete("second");
    assertThat(sampler.value()).contains("second");
  }

  private CompletableFuture<String> ask() {
    questions.add(new CompletableFuture<>());
    return questions.get(questions.size() - 1);
  }
}
