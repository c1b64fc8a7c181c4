/**
 * The cluster under test, which is the run's own or one that a file describes, and ways to look at
 * it. One thread drives a cluster. It depends only on {@code node} and {@code history}.
 */
@NullMarked
package io.flotilla.chaos.cluster;

import org.jspecify.annotations.NullMarked;
