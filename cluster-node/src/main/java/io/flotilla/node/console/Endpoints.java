package io.flotilla.node.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.flotilla.node.console.call.Calls;
import io.flotilla.node.console.call.Json;
import io.flotilla.node.console.report.ClusterReports;
import io.flotilla.node.console.report.GroupReports;
import io.flotilla.node.console.report.Holdings;
import io.flotilla.node.console.report.RecordPages;
import io.flotilla.node.console.report.Sources;
import io.flotilla.node.console.report.TopicReports;
import io.flotilla.node.console.report.TrafficHistory;
import io.flotilla.node.http.HttpRefusal;
import io.flotilla.node.http.Request;
import io.flotilla.node.http.Response;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** The table of the JSON endpoints. Owned by the console's worker. */
final class Endpoints {
  private static final int DEFAULT_RECORDS = 50;

  private final Executor worker;
  private final Calls calls;
  private final ClusterReports cluster;
  private final TrafficHistory traffic;
  private final Holdings holdings;
  private final TopicReports topics;
  private final RecordPages records;
  private final GroupReports groups;

  Endpoints(Sources sources) {
    worker = sources.worker();
    calls = new Calls(sources.cluster(), sources.host(), worker);
    cluster = new ClusterReports(sources.cluster());
    traffic = new TrafficHistory(sources, calls);
    holdings = new Holdings(sources, calls);
    topics = new TopicReports(sources.cluster(), holdings);
    records = new RecordPages(sources, calls);
    groups = new GroupReports(sources, calls);
  }

  CompletableFuture<Response> serve(Request request) {
    return reportFor(request.path(), new Query(request))
        .thenApplyAsync(report -> Response.of(200, "application/json", Json.write(report)), worker);
  }

  CompletableFuture<byte[]> answer(byte[] call) {
    return calls.answer(call);
  }

  private CompletableFuture<?> reportFor(String path, Query query) {
    return switch (path) {
      case "/api/cluster" -> completedFuture(cluster.status());
      case "/api/placement" -> completedFuture(cluster.placement());
      case "/api/traffic" -> traffic.after(query.number("after").orElse(0));
      case "/api/disks" -> holdings.disks();
      case "/api/topics" -> topics.list();
      case "/api/topic" -> topics.describe(query.text("name"));
      case "/api/records" -> records.page(wantedBy(query));
      case "/api/groups" -> groups.list(isHurried(query));
      case "/api/group" -> groups.describe(query.text("id"), isHurried(query));
      default -> throw new HttpRefusal(404, "There is no such endpoint.");
    };
  }

  private static boolean isHurried(Query query) {
    return query.within("hurry", 0, 1, 0) == 1;
  }

  private static RecordPages.Wanted wantedBy(Query query) {
    List<RecordPages.Anchor> anchors =
        Stream.of(RecordPages.Anchor.values())
            .filter(it -> query.number(it.parameter()).isPresent())
            .toList();
    if (anchors.size() > 1) {
      throw new HttpRefusal(400, "Give only one of offset, time and before.");
    }
    RecordPages.Anchor anchor = anchors.isEmpty() ? RecordPages.Anchor.BEFORE : anchors.get(0);
    return new RecordPages.Wanted(
        query.text("topic"),
        query.within("partition", 0, Integer.MAX_VALUE, 0),
        anchor,
        query.number(anchor.parameter()).orElse(Long.MAX_VALUE),
        query.within("limit", 1, RecordPages.MAX_RECORDS, DEFAULT_RECORDS));
  }
}
