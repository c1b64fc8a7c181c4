package io.flotilla.log.peer;

import io.flotilla.log.Member;

/** Gets the two lanes of a new session. */
@FunctionalInterface
interface Paired {
  void connected(Member peer, Connection data, Connection control);
}
