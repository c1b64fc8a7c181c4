/**
 * Clusters for tests, the project's and its users': in this JVM, or as processes. Each is for use
 * from one thread. Depends on the node, its settings and its launcher.
 */
@NullMarked
package io.flotilla.testkit;

import org.jspecify.annotations.NullMarked;
