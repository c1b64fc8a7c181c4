package org.apache.ratis.server.impl;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class InternalsTest {
  @Test
  void thePinnedRatisHasEveryMemberThatTheSeamNeeds() {
    assertThatCode(Internals::check).doesNotThrowAnyException();
  }

  @Test
  void aMissingMemberIsNamed() {
    assertThatThrownBy(() -> Internals.field(ServerState.class, "renamed"))
        .hasMessage("Flotilla needs Ratis 3.3.0: ServerState.renamed is missing");
  }
}
