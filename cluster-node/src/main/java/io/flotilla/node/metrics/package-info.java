/**
 * The page that Prometheus scrapes. It is built at the first scrape and runs on the HTTP worker. It
 * reads the node's plain counters, and no other package knows Micrometer.
 */
@NullMarked
package io.flotilla.node.metrics;

import org.jspecify.annotations.NullMarked;
