package io.flotilla.node.cluster.core;

import io.flotilla.log.Leadership;
import io.flotilla.log.LogId;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs elections, ISR changes, repairs and outages, at most once a second. Owned by the core
 * thread.
 */
final class Chronicle {
  private static final Logger LOG = LoggerFactory.getLogger(Chronicle.class);
  private static final Duration GATHERING = Duration.ofSeconds(1);

  private final CoreThread thread;
  private final LocalImage image;
  private final LeadershipNews leaderships;
  private final Bulletin bulletin = new Bulletin();

  Chronicle(int nodeId, CoreThread thread, LocalImage image) {
    this.thread = thread;
    this.image = image;
    leaderships = new LeadershipNews(nodeId);
  }

  void leadershipChanged(LogId log, Leadership leadership) {
    leaderships.changed(log, leadership).forEach(this::add);
  }

  void add(News news) {
    if (bulletin.isEmpty()) {
      thread.schedule(GATHERING, this::publish);
    }
    bulletin.add(news);
  }

  /** Logs what has been gathered. Once the core thread is closed, another may call it. */
  void publish() {
    bulletin.take(image.get()).forEach(line -> LOG.atLevel(line.level()).log(line.text()));
  }
}
