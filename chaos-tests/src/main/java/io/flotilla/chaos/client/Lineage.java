package io.flotilla.chaos.client;

import java.util.SplittableRandom;

/** One process of a group: a member that is killed or leaves after a seeded time, then the next. */
final class Lineage implements Client {
  private static final long REST_MILLIS = 40;
  private static final int LEAST_TIMEOUTS = 6;
  private static final int MOST_TIMEOUTS = 36;

  private final int process;
  private final Routine routine;
  private final SplittableRandom random;
  private Member member;
  private long endNanos;
  private int lives;

  Lineage(int process, Routine routine) {
    this.process = process;
    this.routine = routine;
    random = new SplittableRandom(routine.load.seed() * 31 + process);
    member = new Member(process, routine);
    // The first process dies soon, so that even a short run has a kill.
    endNanos = endWithin(process == Routine.FIRST_FREE_PROCESS ? LEAST_TIMEOUTS : MOST_TIMEOUTS);
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(REST_MILLIS);
    if (System.nanoTime() - endNanos < 0) {
      member.work();
      return;
    }
    if ((process - Routine.FIRST_FREE_PROCESS + lives++) % 2 == 0) {
      member.kill();
    } else {
      member.close();
    }
    member = new Member(process, routine);
    endNanos = endWithin(MOST_TIMEOUTS);
  }

  private long endWithin(int mostTimeouts) {
    int timeouts = random.nextInt(LEAST_TIMEOUTS, mostTimeouts + 1);
    return System.nanoTime() + routine.load.failureTimeout().multipliedBy(timeouts).toNanos();
  }

  @Override
  public void close() {
    member.close();
  }
}
