package io.flotilla.client.link;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.flotilla.client.FlotillaException;
import io.flotilla.client.TopicPartition;
import io.flotilla.v1.AdminProto.GetTopicRequest;
import io.flotilla.v1.AdminServiceGrpc;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The leaders of the topics that one producer or consumer uses. Safe to use from any thread. */
public final class Routes {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final long SPACING_NANOS = MILLISECONDS.toNanos(50);

  private final Link link;
  private final boolean createsTopics;
  private final Map<String, TopicView> views = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<TopicView>> refreshes = new HashMap<>();

  public Routes(Link link, boolean createsTopics) {
    this.link = link;
    this.createsTopics = createsTopics;
  }

  public @Nullable TopicView known(String topic) {
    return views.get(topic);
  }

  public @Nullable String leader(TopicPartition partition) {
    TopicView view = known(partition.topic());
    return view == null ? null : view.leader(partition.partition());
  }

  /** Asks anew, however often it is called at most once at a time, and not in a tight loop. */
  public synchronized CompletableFuture<TopicView> refresh(String topic) {
    CompletableFuture<TopicView> running = refreshes.get(topic);
    if (running != null) {
      return running;
    }
    CompletableFuture<TopicView> fresh = link.tracked();
    refreshes.put(topic, fresh);
    TopicView last = known(topic);
    long waitNanos = last == null ? 0 : last.heardNanos() + SPACING_NANOS - System.nanoTime();
    link.loop()
        .schedule(
            waitNanos,
            () -> ask(topic).whenComplete((view, failure) -> finish(topic, fresh, view, failure)));
    return fresh;
  }

  /** A node that has just come back may lack a topic, so a second one has to agree. */
  private CompletableFuture<TopicView> ask(String topic) {
    String first = link.nodes().favourite();
    return askOne(topic)
        .exceptionallyCompose(
            failure -> {
              if (Failures.of(failure).reason() != FlotillaException.Reason.UNKNOWN_TOPIC) {
                return failedFuture(failure);
              }
              link.nodes().avoid(first);
              return askOne(topic);
            });
  }

  private CompletableFuture<TopicView> askOne(String topic) {
    GetTopicRequest request =
        GetTopicRequest.newBuilder().setTopic(topic).setCreateIfMissing(createsTopics).build();
    Duration timeout = Collections.min(List.of(TIMEOUT, link.options().callTimeout()));
    return link.glance(AdminServiceGrpc.getGetTopicMethod(), request, timeout)
        .thenApply(
            response -> {
              TopicView view = TopicView.of(response);
              link.nodes().learn(response.getCluster());
              if (view.leaders().contains("")) {
                // The node may be the one that is cut off.
                link.nodes().avoid(link.nodes().favourite());
              }
              return view;
            });
  }

  private void finish(
      String topic,
      CompletableFuture<TopicView> fresh,
      TopicView view,
      @Nullable Throwable failure) {
    synchronized (this) {
      refreshes.remove(topic);
    }
    if (failure == null) {
      views.put(topic, view);
      fresh.complete(view);
    } else {
      fresh.completeExceptionally(Failures.of(failure));
    }
  }
}
