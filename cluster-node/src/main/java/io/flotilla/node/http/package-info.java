/**
 * The HTTP port: connections, their bounds, and the checks that every request passes. It has a
 * network thread and a worker of its own. Depends on the settings, and knows no route.
 */
@NullMarked
package io.flotilla.node.http;

import org.jspecify.annotations.NullMarked;
