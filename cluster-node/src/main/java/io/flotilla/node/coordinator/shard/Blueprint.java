package io.flotilla.node.coordinator.shard;

import io.flotilla.node.coordinator.EventFormat;
import io.flotilla.node.coordinator.StateMachine;
import io.flotilla.node.metadata.NewTopic;
import java.time.Duration;
import java.util.function.IntFunction;

/**
 * One kind of coordinator.
 *
 * @param topic the internal topic, as its first use creates it
 * @param machines makes an empty machine, given how many partitions the topic has
 * @param writeTimeout how long a write may wait for its replicas
 */
public record Blueprint<E, M extends StateMachine<E>>(
    NewTopic topic, EventFormat<E> format, IntFunction<M> machines, Duration writeTimeout) {}
