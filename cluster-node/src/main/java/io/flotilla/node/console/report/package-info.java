/**
 * What the console shows, gathered from the whole cluster. The records here are the JSON that
 * docs/console.md describes. Owned by the console's worker, it depends on the core's interfaces.
 */
@NullMarked
package io.flotilla.node.console.report;

import org.jspecify.annotations.NullMarked;
