/**
 * The seam: the only code that touches Ratis's internals. It gives a Ratis group a log of our own,
 * and runs it on its owner's thread with no thread or timer of its own. It depends on Ratis alone.
 */
@NullMarked
package org.apache.ratis.server.impl;

import org.jspecify.annotations.NullMarked;
