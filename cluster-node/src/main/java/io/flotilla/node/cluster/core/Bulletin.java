package io.flotilla.node.cluster.core;

import static java.util.stream.Collectors.joining;

import io.flotilla.log.LogId;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.event.Level;

/**
 * Gathers news, and words it with one line for each kind. So its length does not depend on how many
 * partitions the news is about. A kind gets another line only to keep some log's news in order.
 */
final class Bulletin {
  private static final int MAX_NAMES = 8;

  record Line(Level level, String text) {}

  private record Kind(String what, boolean ofMetadata) {}

  private record Item(Kind kind, Map<LogId, News> news) {}

  private final List<Item> items = new ArrayList<>();
  private final Map<LogId, Integer> lastItemOf = new HashMap<>();

  void add(News news) {
    Kind kind = new Kind(news.what(), news.log().equals(MetadataImage.LOG_ID));
    int place = lastItemOf.getOrDefault(news.log(), 0);
    while (place < items.size() && !items.get(place).kind().equals(kind)) {
      place++;
    }
    if (place == items.size()) {
      items.add(new Item(kind, new LinkedHashMap<>()));
    }
    items.get(place).news().put(news.log(), news);
    lastItemOf.put(news.log(), place);
  }

  boolean isEmpty() {
    return items.isEmpty();
  }

  /** Empties the bulletin. What happened to a partition as it was deleted is left out. */
  List<Line> take(MetadataImage image) {
    Map<LogId, String> names = namesIn(image);
    List<Line> lines = new ArrayList<>();
    for (Item item : items) {
      List<News> current =
          item.news().values().stream()
              .filter(it -> names.containsKey(it.log()) || it.log().value() >= image.nextLogId())
              .toList();
      if (!current.isEmpty()) {
        lines.add(lineOf(current, it -> names.getOrDefault(it.log(), it.log().toString())));
      }
    }
    items.clear();
    lastItemOf.clear();
    return lines;
  }

  private static Line lineOf(List<News> alike, Function<News, String> name) {
    News first = alike.get(0);
    String text =
        name.apply(first)
            + " "
            + first.what()
            + (first.detail().isEmpty() ? "." : " (" + first.detail() + ").");
    if (alike.size() > 1) {
      String rest =
          alike.size() > MAX_NAMES ? " and " + (alike.size() - MAX_NAMES) + " more." : ".";
      text +=
          alike.stream()
              .limit(MAX_NAMES)
              .skip(1)
              .map(name)
              .collect(joining(", ", " The same goes for ", rest));
    }
    return new Line(first.level(), text);
  }

  private static Map<LogId, String> namesIn(MetadataImage image) {
    Map<LogId, String> names = new HashMap<>(Map.of(MetadataImage.LOG_ID, "The metadata"));
    for (Topic topic : image.topics()) {
      topic.partitions().forEach(it -> names.put(it.logId(), topic.name() + "-" + it.index()));
    }
    return names;
  }
}
