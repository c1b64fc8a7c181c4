/**
 * One run, from the start of its cluster to its report: it joins the load, the schedule and the
 * checker. It runs on its caller's thread, which an interrupt stops cleanly, and only {@code cli}
 * depends on it.
 */
@NullMarked
package io.flotilla.chaos.run;

import org.jspecify.annotations.NullMarked;
