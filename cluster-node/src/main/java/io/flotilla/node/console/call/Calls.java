package io.flotilla.node.console.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.log.host.LogHost;
import io.flotilla.node.cluster.Cluster;
import io.flotilla.node.http.HttpRefusal;
import io.flotilla.node.outcome.Causes;
import io.flotilla.node.outcome.Parts;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Takes a question to the nodes that can answer it, since a browser may reach only one. A question
 * is the format version, the tag of its kind, and JSON. An answer is an HTTP status in two bytes,
 * and JSON or a sentence. Owned by the console's worker, on which its futures complete.
 */
public final class Calls {
  /** The first byte of each question, which tells it from the other calls between nodes. */
  public static final byte FORMAT_VERSION = (byte) 0x81;

  private static final int HEAD_BYTES = 2;
  private static final int OK = 200;

  private final Cluster cluster;
  private final LogHost host;
  private final Executor worker;
  private final Map<Byte, Call<?, ?>> callsByTag = new HashMap<>();

  /** A kind of question, with its tag and how long its answer is waited for. */
  public enum Kind {
    // These four are asked of every node, and a frozen one must not hold up a page.
    TRAFFIC(1, 400),
    DISKS(2, 400),
    CONTENTS(3, 400),
    HURRIED_GROUPS(7, 400),
    // These wait in turn for other nodes, or for a disk.
    GROUPS(4, 4_000),
    GROUP(5, 4_000),
    RECORDS(6, 4_000);

    private final byte tag;
    private final int timeoutMillis;

    Kind(int tag, int timeoutMillis) {
      this.tag = (byte) tag;
      this.timeoutMillis = timeoutMillis;
    }
  }

  public Calls(Cluster cluster, LogHost host, Executor worker) {
    this.cluster = cluster;
    this.host = host;
    this.worker = worker;
  }

  /** Says how this node answers one kind of question. Every node has the same definitions. */
  public <Q, R> Call<Q, R> define(
      Kind kind,
      Class<Q> questionType,
      Class<R> answerType,
      Function<Q, CompletableFuture<R>> here) {
    Call<Q, R> call = new Call<>(kind, questionType, answerType, here);
    callsByTag.put(kind.tag, call);
    return call;
  }

  /** Answers another node's question. */
  public CompletableFuture<byte[]> answer(byte[] question) {
    Call<?, ?> call = callsByTag.get(question[1]);
    if (call == null) {
      throw new IllegalArgumentException("its console does not know question " + question[1] + ".");
    }
    return call.answer(bodyOf(question));
  }

  private static byte[] frame(int head, byte[] body) {
    return ByteBuffer.allocate(HEAD_BYTES + body.length).putShort((short) head).put(body).array();
  }

  private static byte[] bodyOf(byte[] frame) {
    return Arrays.copyOfRange(frame, HEAD_BYTES, frame.length);
  }

  /** One kind of question. */
  public final class Call<Q, R> {
    private final Kind kind;
    private final Class<Q> questionType;
    private final Class<R> answerType;
    private final Function<Q, CompletableFuture<R>> here;

    private Call(
        Kind kind,
        Class<Q> questionType,
        Class<R> answerType,
        Function<Q, CompletableFuture<R>> here) {
      this.kind = kind;
      this.questionType = questionType;
      this.answerType = answerType;
      this.here = here;
    }

    /** Asks one node, which may be this one. It fails with an {@link HttpRefusal}. */
    public CompletableFuture<R> ask(int nodeId, Q question) {
      CompletableFuture<R> answer =
          nodeId == cluster.nodeId()
              ? Parts.attempt(() -> here.apply(question))
                  .copy()
                  .orTimeout(kind.timeoutMillis, TimeUnit.MILLISECONDS)
              : askPeer(nodeId, question);
      return Refusals.explained(answer, worker);
    }

    /** The answers of the live nodes, by their ids. One that refuses or is too late is left out. */
    public CompletableFuture<Map<Integer, R>> askAll(Q question) {
      return Parts.all(
              cluster.liveNodes().stream().map(it -> tryAsking(it.nodeId(), question)).toList())
          .thenApply(
              shares -> {
                Map<Integer, R> answers = new TreeMap<>();
                shares.forEach(answers::putAll);
                return answers;
              });
    }

    private CompletableFuture<Map<Integer, R>> tryAsking(int nodeId, Q question) {
      return ask(nodeId, question)
          .thenApply(answer -> Map.of(nodeId, answer))
          .exceptionallyCompose(
              failure ->
                  Causes.unwrap(failure) instanceof HttpRefusal
                      ? completedFuture(Map.of())
                      : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<R> askPeer(int nodeId, Q question) {
      byte[] request = frame(FORMAT_VERSION << Byte.SIZE | kind.tag, Json.write(question));
      return host.call(nodeId, request, Duration.ofMillis(kind.timeoutMillis))
          .thenApplyAsync(
              answer -> {
                int status = ByteBuffer.wrap(answer).getShort();
                if (status != OK) {
                  throw new HttpRefusal(status, new String(bodyOf(answer), UTF_8));
                }
                return Json.read(answerType, bodyOf(answer));
              },
              worker);
    }

    private CompletableFuture<byte[]> answer(byte[] question) {
      return ask(cluster.nodeId(), Json.read(questionType, question))
          .thenApply(answer -> frame(OK, Json.write(answer)))
          .exceptionally(
              failure -> {
                HttpRefusal refusal = Refusals.of(failure);
                return frame(
                    refusal.status(), String.valueOf(refusal.getMessage()).getBytes(UTF_8));
              });
    }
  }
}
