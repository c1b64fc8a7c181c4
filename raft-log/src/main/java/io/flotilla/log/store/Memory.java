package io.flotilla.log.store;

import io.flotilla.log.producer.ProducerRoom;

/** The memory that all logs of a node share, in whichever directory. For the host's event loop. */
final class Memory {
  final ProducerRoom producers = new ProducerRoom();

  /** What all uncommitted entries take. */
  long tailBytes;
}
