package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Load;
import io.flotilla.chaos.history.Event;
import io.flotilla.chaos.history.Recorder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;

/**
 * Watches where each key starts and ends, asks for records just below the start, and has some
 * deleted. It never asks for any others, so none can come out of its consumer's buffer.
 */
final class Surveyor implements Client {
  private static final int PROCESS = Routine.FIRST_FREE_PROCESS;
  private static final long REST_MILLIS = 100;

  /** One request in this many leaves a key empty. */
  private static final int EMPTY_ONE_IN = 5;

  private final Load load;
  private final Recorder recorder;
  private final Progress progress;
  private final Reader reader;
  private final Admin admin;
  private final Generator generator;
  private int visits;

  Surveyor(Routine routine) {
    load = routine.load;
    recorder = routine.recorder;
    progress = routine.progress;
    reader = new Reader(PROCESS, routine, 1 << 10);
    admin = load.newAdmin(Integer.MAX_VALUE);
    generator = new Generator(load.seed(), PROCESS, load.partitions());
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(REST_MILLIS);
    List<Event.Bounds> all = reader.bounds(load.keys());
    if (all.isEmpty()) {
      // The question needs every leader, and a deletion only one, so some fall within faults too.
      int key = RetentionRoutine.ON_REQUEST;
      delete(key, progress.offsetAt(key, 1));
    } else {
      visit(all.get(visits++ % all.size()), generator.nextJump().share());
    }
  }

  boolean findsAllExpired() {
    List<Event.Bounds> all = reader.bounds(load.keys());
    return !all.isEmpty() && all.stream().allMatch(bounds -> bounds.start() == bounds.end());
  }

  private void visit(Event.Bounds bounds, double share) {
    int key = bounds.key();
    if (bounds.start() > 0) {
      reader.readOnce(key, bounds.start() - 1);
    }
    if (RetentionRoutine.isDeletedOnRequest(key) && bounds.start() < bounds.end()) {
      double reach = Math.min(1, share * EMPTY_ONE_IN / (EMPTY_ONE_IN - 1));
      delete(key, bounds.start() + (long) (reach * (bounds.end() - bounds.start())));
    }
  }

  private void delete(int key, long offset) {
    recorder.record(new Event.Delete(PROCESS, key, offset));
    var request = Map.of(load.partition(key), RecordsToDelete.beforeOffset(offset));
    if (Topics.succeeds(admin.deleteRecords(request).all())) {
      recorder.record(new Event.DeleteOk(PROCESS, key, offset));
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    reader.close();
  }
}
