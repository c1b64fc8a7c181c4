/**
 * The web console: its files, and the JSON endpoints that they read. It has threads of its own,
 * which start at the first request. Depends on the HTTP port, and on the console's reports.
 */
@NullMarked
package io.flotilla.node.console;

import org.jspecify.annotations.NullMarked;
