package io.flotilla.client;

/** How a producer compresses each batch. Every consumer, Kafka's too, reads all of them. */
public enum Compression {
  NONE,
  GZIP,
  SNAPPY,
  LZ4,
  ZSTD
}
