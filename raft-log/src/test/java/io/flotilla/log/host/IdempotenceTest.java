package io.flotilla.log.host;

import static io.flotilla.log.entry.TestBatches.idempotent;
import static io.flotilla.log.host.Hosts.ALL;
import static io.flotilla.log.host.Hosts.assertHeld;
import static io.flotilla.log.host.Hosts.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.log.LogException.Reason;
import io.flotilla.log.ReplicatedLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdempotenceTest {
  private Hosts hosts;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    hosts = new Hosts(root, 3);
  }

  @AfterEach
  void stop() throws IOException {
    hosts.close();
  }

  @Test
  void aRetryToANewLeaderGetsTheOriginalOffsets() {
    ReplicatedLog first = hosts.withLog().leader();
    first.append(idempotent(7, 0, 0, 3), ALL).join();
    first.append(idempotent(7, 0, 3, 2), ALL).join();
    hosts.stop(1);

    ReplicatedLog second = hosts.leader();
    assertThat(second.append(idempotent(7, 0, 0, 3), ALL).join()).isZero();
    assertThat(second.append(idempotent(7, 0, 3, 2), ALL).join()).isEqualTo(3);
    assertThat(second.append(idempotent(7, 0, 5, 1), ALL).join()).isEqualTo(5);
    assertThat(second.committedOffset()).isEqualTo(6);
  }

  @Test
  void aLeaderThatMayBeDeposedCallsNoBatchOutOfOrder() {
    ReplicatedLog log = hosts.withLog().leader();
    log.append(idempotent(7, 0, 0, 1), ALL).join();
    hosts.isolate(1);

    assertRefused(log.append(idempotent(7, 0, 2, 1), ALL), Reason.NOT_LEADER);
  }

  @Test
  void aRetryIsAnsweredOnlyOnceItsOriginalCommits() {
    ReplicatedLog log = hosts.withLog().leader();
    hosts.disk(2).stallSyncs();
    hosts.disk(3).stallSyncs();
    CompletableFuture<Long> original = log.append(idempotent(7, 0, 0, 3), ALL);
    assertHeld(original);
    CompletableFuture<Long> retry = log.append(idempotent(7, 0, 0, 3), ALL);
    assertHeld(retry);

    hosts.disk(2).resumeSyncs();
    assertThat(retry.join()).isEqualTo(original.join()).isZero();
    assertThat(log.committedOffset()).isEqualTo(3);
  }

  @Test
  void gapsAndFencedProducersAreRefused() {
    ReplicatedLog log = hosts.withLog().leader();
    assertRefused(log.append(idempotent(7, 0, 1, 1), ALL), Reason.OUT_OF_ORDER_SEQUENCE);
    log.append(idempotent(7, 0, 0, 1), ALL).join();
    assertRefused(log.append(idempotent(7, 0, 2, 1), ALL), Reason.OUT_OF_ORDER_SEQUENCE);
    assertRefused(log.append(idempotent(7, 1, 1, 1), ALL), Reason.OUT_OF_ORDER_SEQUENCE);
    assertThat(log.append(idempotent(7, 1, 0, 1), ALL).join()).isEqualTo(1);
    assertRefused(log.append(idempotent(7, 0, 1, 1), ALL), Reason.STALE_PRODUCER_EPOCH);
  }

  @Test
  void producerStateComesFromTheCheckpointAndNotFromReadingTheLog() throws IOException {
    ReplicatedLog log = hosts.withLog().leader();
    log.append(idempotent(7, 0, 0, 3), ALL).join();
    hosts.awaitEverywhere(List.of(0L));
    hosts.runningIds().forEach(hosts::stop);
    for (int id = 1; id <= 3; id++) {
      Path segment = hosts.directory(id).resolve("logs/log-1/00000000000000000000.log");
      byte[] bytes = Files.readAllBytes(segment);
      Arrays.fill(bytes, Long.BYTES, bytes.length, (byte) 0);
      Files.write(segment, bytes);
    }

    hosts.startAll();
    assertThat(hosts.leader().append(idempotent(7, 0, 0, 3), ALL).join()).isZero();
    assertThat(hosts.leader().committedOffset()).isEqualTo(3);
  }

  @Test
  void producerStateSurvivesAPowerCutOnEveryNode() throws IOException {
    hosts.withLog().leader().append(idempotent(7, 0, 0, 3), ALL).join();
    hosts.cutPower(new Random(1), List.of(1, 2, 3));
    hosts.startAll();
    assertThat(hosts.leader().append(idempotent(7, 0, 0, 3), ALL).join()).isZero();
    assertThat(hosts.leader().committedOffset()).isEqualTo(3);
  }
}
