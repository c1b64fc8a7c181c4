package io.flotilla.chaos.client;

import io.flotilla.chaos.driver.Load;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/**
 * Creates, changes and deletes the topic of a run. Each call waits for its outcome, even if
 * interrupted.
 */
public final class Topics {
  private Topics() {}

  /** The topic is on every node, and a majority has to have each write. */
  static void create(Load load, int nodes, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    // By default, a leader whose clock has jumped would delete records or refuse them.
    all.putIfAbsent(TopicConfig.RETENTION_MS_CONFIG, "-1");
    all.put(TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, Long.toString(Long.MAX_VALUE));
    all.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, String.valueOf(nodes / 2 + 1));
    NewTopic topic = new NewTopic(load.topic(), load.partitions(), (short) nodes).configs(all);
    call(
        load,
        "create the topic " + load.topic(),
        admin -> admin.createTopics(List.of(topic)).all());
  }

  static void alter(Load load, Map<String, String> settings) {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, load.topic());
    List<AlterConfigOp> changes =
        settings.entrySet().stream()
            .map(setting -> new ConfigEntry(setting.getKey(), setting.getValue()))
            .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
            .toList();
    call(
        load,
        "change the topic " + load.topic(),
        admin -> admin.incrementalAlterConfigs(Map.of(topic, changes)).all());
  }

  public static void delete(Load load) {
    call(
        load,
        "delete the topic " + load.topic(),
        admin -> admin.deleteTopics(List.of(load.topic())).all());
  }

  static Set<String> list(Load load) {
    return call(load, "list the topics", admin -> admin.listTopics().names());
  }

  static boolean succeeds(KafkaFuture<Void> change) {
    return change.toCompletionStage().handle((done, e) -> e == null).toCompletableFuture().join();
  }

  private static <T> T call(Load load, String task, Function<Admin, KafkaFuture<T>> request) {
    Map<String, Object> settings = load.clientSettings();
    settings.remove(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG);
    try (Admin admin = Admin.create(settings)) {
      return request.apply(admin).toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw new KafkaException("Cannot " + task + ": " + e.getCause(), e);
    }
  }
}
