package io.flotilla.node.kafka.api;

import io.flotilla.node.groups.GroupSummary;
import io.flotilla.node.groups.Groups;
import io.flotilla.node.kafka.wire.Request;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.ListGroupsResponseData.ListedGroup;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Lists the groups that this node coordinates. A tool asks every node. */
final class ListGroupsHandler extends Handler<ListGroupsRequestData> {
  private final Groups groups;

  ListGroupsHandler(Groups groups) {
    super(ApiKeys.LIST_GROUPS, ListGroupsRequestData.class, 0, 5);
    this.groups = groups;
  }

  @Override
  CompletableFuture<ListGroupsResponseData> answer(ListGroupsRequestData body, Request request) {
    Predicate<String> hasState = among(body.statesFilter());
    Predicate<String> hasType = among(body.typesFilter());
    return groups
        .list()
        .thenApply(
            all ->
                all.stream()
                    .map(ListGroupsHandler::replyFor)
                    .filter(it -> hasState.test(it.groupState()) && hasType.test(it.groupType()))
                    .toList())
        .thenApply(new ListGroupsResponseData()::setGroups)
        .exceptionally(
            failure -> new ListGroupsResponseData().setErrorCode(failed(failure).code()));
  }

  private static Predicate<String> among(List<String> filter) {
    Set<String> words = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    filter.forEach(word -> words.add(word.strip()));
    return word -> words.isEmpty() || words.contains(word);
  }

  private static ListedGroup replyFor(GroupSummary group) {
    return new ListedGroup()
        .setGroupId(group.id())
        .setProtocolType(group.protocolType())
        .setGroupState(GroupWords.of(group.state()))
        .setGroupType(GroupWords.of(group.type()));
  }

  /** A partition changed hands during the call. Tools retry only these errors here. */
  private static Errors failed(Throwable failure) {
    Errors error = Refusal.of(failure).error();
    return error == Errors.NOT_COORDINATOR ? Errors.COORDINATOR_LOAD_IN_PROGRESS : error;
  }
}
