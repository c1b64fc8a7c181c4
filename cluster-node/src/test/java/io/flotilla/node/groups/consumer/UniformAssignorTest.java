package io.flotilla.node.groups.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.node.groups.PartitionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UniformAssignorTest {
  private final Assignor assignor = new UniformAssignor();

  @Test
  void whateverTheSubscriptionsNoPartitionCouldGoToAMuchSmallerShareAndASecondRunChangesNothing() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Map<UUID, Integer> topics = new HashMap<>();
      IntStream.range(0, 4).forEach(i -> topics.put(new UUID(0, i), 1 + random.nextInt(12)));
      List<Assignor.Subscriber> members = new ArrayList<>();
      for (int joins = 0; joins < 6; joins++) {
        Map<UUID, Integer> wanted = new HashMap<>(topics);
        wanted.keySet().removeIf(topic -> random.nextInt(3) == 0);
        members.add(new Assignor.Subscriber(wanted, Set.of()));

        List<Set<PartitionId>> targets = assignor.assign(members);

        IntStream.range(0, members.size())
            .forEach(
                i ->
                    members.set(
                        i, new Assignor.Subscriber(members.get(i).topics(), targets.get(i))));
        assertThat(assignor.assign(members)).as("seed %d", seed).isEqualTo(targets);
        assertThat(targets.stream().flatMap(Set::stream))
            .as("seed %d", seed)
            .doesNotHaveDuplicates()
            .hasSize(
                members.stream()
                    .flatMap(it -> it.topics().keySet().stream())
                    .distinct()
                    .mapToInt(topics::get)
                    .sum());
        assertThat(members).as("seed %d", seed).allMatch(member -> isFair(member, members));
      }
    }
  }

  private static boolean isFair(Assignor.Subscriber member, List<Assignor.Subscriber> all) {
    return member.previous().stream()
        .map(PartitionId::topicId)
        .allMatch(
            topic ->
                member.topics().containsKey(topic)
                    && all.stream()
                        .filter(other -> other.topics().containsKey(topic))
                        .allMatch(
                            other -> other.previous().size() + 1 >= member.previous().size()));
  }
}
