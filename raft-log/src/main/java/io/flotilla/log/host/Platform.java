package io.flotilla.log.host;

import io.flotilla.log.RecordFormat;
import io.flotilla.log.disk.Disk;
import java.time.InstantSource;

/**
 * What a host takes from its owner.
 *
 * @param clock what the timestamps of records are compared with; no timeout depends on it
 */
public record Platform(Disk disk, InstantSource clock, RecordFormat records) {}
