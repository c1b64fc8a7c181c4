package io.flotilla.client.batch;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.flotilla.client.Compression;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.xerial.snappy.SnappyInputStream;
import org.xerial.snappy.SnappyOutputStream;

/** The streams of each codec, framed as Kafka's clients frame them. */
final class Codecs {
  /** In the order of the ids that a batch's header has. */
  private static final List<Compression> BY_ID =
      List.of(
          Compression.NONE,
          Compression.GZIP,
          Compression.SNAPPY,
          Compression.LZ4,
          Compression.ZSTD);

  private static final int GZIP_BUFFER_BYTES = 8 << 10;

  private Codecs() {}

  static int idOf(Compression codec) {
    return BY_ID.indexOf(codec);
  }

  static OutputStream compressing(Compression codec, OutputStream target) throws IOException {
    return switch (codec) {
      case NONE -> target;
      case GZIP -> new GZIPOutputStream(target, GZIP_BUFFER_BYTES);
      case SNAPPY -> new SnappyOutputStream(target);
      case LZ4 -> new LZ4FrameOutputStream(target, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB);
      case ZSTD -> new ZstdOutputStreamNoFinalizer(target, RecyclingBufferPool.INSTANCE);
    };
  }

  static InputStream expanding(int codecId, InputStream source) throws IOException {
    return switch (BY_ID.get(codecId)) {
      case NONE -> source;
      case GZIP -> new GZIPInputStream(source, GZIP_BUFFER_BYTES);
      case SNAPPY -> new SnappyInputStream(source);
      case LZ4 -> new LZ4FrameInputStream(source);
      case ZSTD -> new ZstdInputStreamNoFinalizer(source, RecyclingBufferPool.INSTANCE);
    };
  }
}
