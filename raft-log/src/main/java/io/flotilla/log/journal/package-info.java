/**
 * The write-ahead journal that all logs of a directory share, and the checkpoints that free it. The
 * host's event loop writes; two threads of its own sync and prepare files. Depends on {@code entry}
 * and {@code disk}.
 */
@NullMarked
package io.flotilla.log.journal;

import org.jspecify.annotations.NullMarked;
