/**
 * The one way to the file system, so that tests can drop unsynced writes, tear them and fill the
 * disk. Calls block the calling thread, whichever that is. Depends on nothing else.
 */
@NullMarked
package io.flotilla.log.disk;

import org.jspecify.annotations.NullMarked;
