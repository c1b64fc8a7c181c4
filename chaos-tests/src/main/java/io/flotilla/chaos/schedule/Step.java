package io.flotilla.chaos.schedule;

import io.flotilla.chaos.fault.Fault;
import io.flotilla.chaos.fault.Target;
import java.util.Optional;

/**
 * One entry of a schedule.
 *
 * @param seed decides the rest: which nodes, for how long, which files
 * @param guest the step that strikes during this one
 */
public record Step(Fault fault, Target target, long seed, Optional<Step> guest) {}
