package io.flotilla.node.kafka.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BudgetTest {
  private final Budget budget = new Budget(100);
  private final List<String> granted = new ArrayList<>();

  @Test
  void smallClaimDoesNotOvertakeALargeOneThatWaits() {
    Budget.Claim holder = claim("holder", 60);
    claim("large", 70);
    Budget.Claim small = claim("small", 10);
    assertThat(small.isGranted()).isFalse();
    assertThat(holder.isContended()).isTrue();

    holder.release();

    assertThat(granted).containsExactly("large", "small");
    assertThat(small.isContended()).isFalse();
  }

  @Test
  void claimAboveTheCapacityIsGrantedOnceItIsAlone() {
    Budget.Claim holder = claim("holder", 1);
    Budget.Claim huge = claim("huge", 500);
    assertThat(huge.isGranted()).isFalse();

    holder.release();

    assertThat(huge.isGranted()).isTrue();
  }

  @Test
  void claimThatLeavesTheLineLetsTheNextOneIn() {
    claim("holder", 60);
    Budget.Claim large = claim("large", 70);
    claim("small", 10);

    large.release();

    assertThat(granted).containsExactly("small");
  }

  @Test
  void growthCountsUntilTheClaimIsReleased() {
    claim("bystander", 10);
    Budget.Claim holder = claim("holder", 10);
    assertThat(holder.growIfPlenty(30)).isTrue();
    assertThat(holder.growIfPlenty(1)).isFalse();
    holder.grow(200);
    Budget.Claim next = claim("next", 90);
    assertThat(next.isGranted()).isFalse();

    holder.release();

    assertThat(next.isGranted()).isTrue();
  }

  private Budget.Claim claim(String name, int bytes) {
    return budget.claim(bytes, () -> granted.add(name));
  }
}
