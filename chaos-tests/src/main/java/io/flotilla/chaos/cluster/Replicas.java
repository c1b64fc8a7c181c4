package io.flotilla.chaos.cluster;

import io.flotilla.chaos.history.Event.Span;
import java.util.List;

/** Digests of all that one node holds: the metadata, and each partition of the run's topic. */
public record Replicas(List<Span> metadata, List<List<Span>> partitions) {}
