/**
 * The faults: each is a short script that harms some nodes and shows that it took effect. They run
 * on the thread that drives the cluster, and depend only on {@code cluster} and {@code node}.
 */
@NullMarked
package io.flotilla.chaos.fault;

import org.jspecify.annotations.NullMarked;
