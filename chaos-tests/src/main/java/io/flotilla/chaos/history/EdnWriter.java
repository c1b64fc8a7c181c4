package io.flotilla.chaos.history;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;

/**
 * Rewrites a history that the checker accepts as EDN in the shape of Jepsen's Kafka workload, with
 * one operation on each line.
 *
 * <p>A Jepsen process has one operation in flight, never acts after an info, and cannot seek. So
 * each send borrows a process until it ends, and a consumer becomes a new one whenever it moves.
 * The field {@code :client} keeps the history's own process.
 */
public final class EdnWriter implements HistoryReader.Listener, Closeable {
  private static final String EMPTY_POLL = "[[:poll]]";
  private static final int FINAL_READER = -1;

  /** A process of Jepsen's, and the history's process that it stands for. */
  private record Actor(int process, int client) {
    String fields() {
      return process + (client == FINAL_READER ? ", :final? true" : ", :client " + client);
    }
  }

  private record Sending(Actor actor, int key) {}

  private record Consumer(Actor actor, List<Integer> keys) {}

  private record FinalReader(Actor actor, long nextOffset) {}

  private final Writer out;
  private final Long2ObjectMap<Sending> sending = new Long2ObjectLinkedOpenHashMap<>();
  private final IntArrayList idleProcesses = new IntArrayList();
  private final Map<Integer, Consumer> consumers = new HashMap<>();
  private final Map<Integer, FinalReader> finalReaders = new HashMap<>();
  private final Map<Integer, String> faults = new HashMap<>();
  private int processes;
  private long index;
  private long timeNanos;

  public EdnWriter(Path file) throws IOException {
    out = Files.newBufferedWriter(file);
  }

  @Override
  public void on(long timeMicros, Event event) throws IOException {
    timeNanos = TimeUnit.MICROSECONDS.toNanos(timeMicros);
    onSend(event);
    onRead(event);
    onFault(event);
  }

  /** Ends each send that is still in flight as an info. */
  @Override
  public void close() throws IOException {
    try (out) {
      for (long value : sending.keySet().toLongArray()) {
        onSend(new Event.SendInfo(value, "the history ended"));
      }
    }
  }

  private void onSend(Event event) throws IOException {
    if (event instanceof Event.Send send) {
      int process = idleProcesses.isEmpty() ? processes++ : idleProcesses.popInt();
      Sending begun = new Sending(new Actor(process, send.process()), send.key());
      sending.put(send.value(), begun);
      writeSend("invoke", begun, Long.toString(send.value()), "");
    } else if (event instanceof Event.SendOk ok) {
      String offset = ok.offset() == Event.SendOk.NO_OFFSET ? "nil" : Long.toString(ok.offset());
      writeSend("ok", release(ok.value()), "[" + offset + " " + ok.value() + "]", "");
    } else if (event instanceof Event.SendFail fail) {
      writeSend("fail", release(fail.value()), Long.toString(fail.value()), error(fail.error()));
    } else if (event instanceof Event.SendInfo info) {
      Sending crashed = sending.remove(info.value());
      writeSend("info", crashed, Long.toString(info.value()), error(info.error()));
    }
  }

  private void onRead(Event event) throws IOException {
    if (event instanceof Event.Assign assign) {
      move(assign.process(), assign.keys(), "");
    } else if (event instanceof Event.Seek seek) {
      String target = ", :seek {" + seek.key() + " " + seek.offset() + "}";
      move(seek.process(), consumer(seek.process()).keys(), target);
    } else if (event instanceof Event.Poll poll) {
      write("invoke", consumer(poll.process()).actor().fields(), "poll", EMPTY_POLL);
    } else if (event instanceof Event.PollOk ok) {
      write("ok", consumer(ok.process()).actor().fields(), "poll", polled(ok.runs()));
    } else if (event instanceof Event.PollFail fail) {
      String process = consumer(fail.process()).actor().fields();
      write("fail", process, "poll", EMPTY_POLL + error(fail.error()));
    } else if (event instanceof Event.FinalRecords part) {
      readFinal(part.run());
    }
  }

  private void onFault(Event event) throws IOException {
    if (event instanceof Event.FaultStart start) {
      String fault = "{:fault " + quote(start.fault()) + ", :nodes " + vector(start.nodes()) + "}";
      faults.put(start.id(), fault);
      writeNemesis("start", fault);
    } else if (event instanceof Event.FaultStop stop) {
      writeNemesis("stop", Objects.requireNonNull(faults.get(stop.id())));
    } else if (event instanceof Event.Healed) {
      writeNemesis("heal", "nil");
    }
  }

  private Sending release(long value) {
    Sending ended = sending.remove(value);
    idleProcesses.push(ended.actor().process());
    return ended;
  }

  private Consumer consumer(int client) {
    return consumers.computeIfAbsent(
        client, unused -> new Consumer(new Actor(processes++, client), List.of()));
  }

  private void move(int client, List<Integer> keys, String extraFields) throws IOException {
    consumers.put(client, new Consumer(assign(client, keys, extraFields), keys));
  }

  private Actor assign(int client, List<Integer> keys, String extraFields) throws IOException {
    Actor actor = new Actor(processes++, client);
    write("invoke", actor.fields(), "assign", vector(keys) + extraFields);
    write("ok", actor.fields(), "assign", vector(keys) + extraFields);
    return actor;
  }

  private void readFinal(Event.Run run) throws IOException {
    FinalReader reader = finalReaders.get(run.key());
    Actor actor =
        reader == null || run.offset() < reader.nextOffset()
            ? assign(FINAL_READER, List.of(run.key()), ", :seek-to-beginning? true")
            : reader.actor();
    finalReaders.put(run.key(), new FinalReader(actor, run.end()));
    write("invoke", actor.fields(), "poll", EMPTY_POLL);
    write("ok", actor.fields(), "poll", polled(List.of(run)));
  }

  private void writeSend(String type, Sending send, String value, String extraFields)
      throws IOException {
    String operation = "[[:send " + send.key() + " " + value + "]]";
    write(type, send.actor().fields(), "send", operation + extraFields);
  }

  /** Jepsen's nemesis logs both the start and the end of an operation as an info. */
  private void writeNemesis(String function, String value) throws IOException {
    write("info", ":nemesis", function, value);
    write("info", ":nemesis", function, value);
  }

  private void write(String type, String process, String function, String value)
      throws IOException {
    out.write("{:index " + index++ + ", :time " + timeNanos + ", :type :" + type);
    out.write(", :process " + process + ", :f :" + function + ", :value " + value + "}\n");
  }

  private static String polled(List<Event.Run> runs) {
    Map<Integer, StringJoiner> pairsByKey = new LinkedHashMap<>();
    for (Event.Run run : runs) {
      StringJoiner pairs =
          pairsByKey.computeIfAbsent(run.key(), key -> new StringJoiner(" ", key + " [", "]"));
      long offset = run.offset();
      for (long value : run.values()) {
        pairs.add("[" + offset++ + " " + value + "]");
      }
    }
    StringJoiner poll = new StringJoiner(", ", "[[:poll {", "}]]");
    pairsByKey.values().forEach(pairs -> poll.add(pairs.toString()));
    return poll.toString();
  }

  private static String vector(List<Integer> numbers) {
    return numbers.toString().replace(",", "");
  }

  private static String error(String text) {
    return ", :error " + quote(text);
  }

  /** Clojure reads every escape that JSON writes. */
  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
