package io.flotilla.log.host;

import io.flotilla.log.disk.Disk;
import io.flotilla.log.entry.BatchHeader;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Ways to harm the files of a node that has written {@link Hosts#LOG}. */
enum Damage {
  RECORD_FLIPPED(data -> flip(data.resolve(Damage.SEGMENT), 1500)),
  SEGMENT_HEADER_FLIPPED(data -> flip(data.resolve(Damage.SEGMENT), 2)),
  SEGMENT_CUT(data -> cut(data.resolve(Damage.SEGMENT), 5000)),
  SEGMENT_MISSING(data -> Files.delete(data.resolve(Damage.SEGMENT))),
  INDEX_FLIPPED(data -> flip(data.resolve(Damage.INDEX), 100)),
  INDEX_MISSING(data -> Files.delete(data.resolve(Damage.INDEX))),
  LOGS_MISSING(data -> delete(data.resolve("logs"))),
  JOURNAL_MISSING(data -> delete(data.resolve("journal"))),
  ONE_CHECKPOINT_FLIPPED(data -> flip(data.resolve("checkpoint-0"), 20)),
  BOTH_CHECKPOINTS_FLIPPED(
      data -> {
        flip(data.resolve("checkpoint-0"), 20);
        flip(data.resolve("checkpoint-1"), 20);
      }),
  ONE_IDENTITY_FLIPPED(data -> flip(data.resolve("identity"), 20)),
  BOTH_IDENTITIES_MISSING(
      data -> {
        Files.delete(data.resolve("identity"));
        Files.delete(data.resolve("identity.copy"));
      }),
  WIPED(Damage::delete);

  static final String SEGMENT = "logs/log-1/00000000000000000000.log";
  static final String INDEX = "logs/log-1/00000000000000000000.index";

  interface Harm {
    void to(Path dataDirectory) throws IOException;
  }

  final Harm harm;

  Damage(Harm harm) {
    this.harm = harm;
  }

  /** A place in a journal file. */
  record Spot(Path file, long position) {}

  /** Where the journal holds the header of the entry whose one batch has this number in it. */
  static Spot journalRecordOf(Path dataDirectory, long value) throws IOException {
    // The batch's base sequence, its count of records, and then the number.
    ByteBuf needle = Unpooled.buffer().writeInt(-1).writeInt(1).writeLong(value);
    for (Path file : Disk.local().list(dataDirectory.resolve("journal"))) {
      int found = ByteBufUtil.indexOf(needle, Unpooled.wrappedBuffer(Files.readAllBytes(file)));
      if (found >= 0) {
        return new Spot(file, found + 2 * Integer.BYTES - BatchHeader.BYTES - 64);
      }
    }
    throw new AssertionError("the journal does not hold " + value);
  }

  static void flip(Path file, long position) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek(position);
      int before = open.readByte();
      open.seek(position);
      open.write(before ^ 1);
    }
  }

  static void cut(Path file, long length) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.setLength(length);
    }
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
