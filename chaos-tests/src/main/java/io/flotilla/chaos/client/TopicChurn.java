package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Load;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * Creates and deletes small topics beside the run's own, so that faults find the metadata log in
 * use and replicas coming and going. One thread runs it, and another may audit it afterwards.
 */
public final class TopicChurn {
  private static final Duration REST = Duration.ofSeconds(1);
  private static final int KEEP_ONE_IN = 4;
  private static final int MOST_KEPT = 10;

  private final Load load;
  private final int nodes;

  // Only changes that were acknowledged count. A topic whose fate is unknown is in neither set.
  private final Set<String> kept = new TreeSet<>();
  private final Set<String> deleted = new TreeSet<>();
  private int attempts;

  public TopicChurn(Load load, int nodes) {
    this.load = load;
    this.nodes = nodes;
  }

  /** It never retries, since a late first attempt could bring back a topic that was deleted. */
  Client open() {
    Admin admin = load.newAdmin(0);
    return Client.repeating(REST, () -> change(admin), () -> admin.close(Duration.ZERO));
  }

  private void change(Admin admin) {
    String name = "churn-" + ++attempts;
    if (!Topics.succeeds(admin.createTopics(List.of(new NewTopic(name, 1, (short) nodes))).all())) {
      return;
    }
    if (attempts % KEEP_ONE_IN == 0 && kept.size() < MOST_KEPT) {
      kept.add(name);
    } else if (Topics.succeeds(admin.deleteTopics(List.of(name)).all())) {
      deleted.add(name);
    }
  }

  /** Says which acknowledged changes the cluster has forgotten, if any. */
  public Optional<String> audit() {
    Set<String> existing = Topics.list(load);
    List<String> lost = kept.stream().filter(name -> !existing.contains(name)).toList();
    List<String> revived = deleted.stream().filter(existing::contains).toList();
    return lost.isEmpty() && revived.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The created topics %s are gone, and the deleted topics %s are back."
                .formatted(lost, revived));
  }
}
