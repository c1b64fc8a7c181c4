package io.flotilla.node.cluster.decision;

import static java.util.Objects.requireNonNull;

import io.flotilla.log.Member;
import io.flotilla.node.cluster.ClusterException;
import io.flotilla.node.cluster.ClusterException.Reason;
import io.flotilla.node.cluster.decision.Call.Proposal;
import io.flotilla.node.metadata.Event;
import io.flotilla.node.metadata.MetadataImage;
import io.flotilla.node.metadata.NewTopic;
import io.flotilla.node.metadata.Partition;
import io.flotilla.node.metadata.Registration;
import io.flotilla.node.metadata.Topic;
import io.flotilla.node.metadata.TopicNames;
import io.flotilla.node.metadata.TopicSummary;
import io.flotilla.node.settings.SettingsException;
import io.flotilla.node.settings.TopicSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Decides commands. The same image, proposal and live nodes always give the same decision. */
public final class Decider {
  static final int PRODUCER_ID_BLOCK = 1_000;
  private static final String CLEANUP_POLICY = "cleanup.policy";

  private final Assigner assigner;
  private final int defaultPartitionCount;
  private final int defaultReplicationFactor;

  public Decider(List<Member> members, int defaultPartitionCount, int defaultReplicationFactor) {
    this.assigner = new Assigner(members);
    this.defaultPartitionCount = defaultPartitionCount;
    this.defaultReplicationFactor = defaultReplicationFactor;
  }

  public Decision decide(MetadataImage image, Proposal proposal, Set<Integer> liveNodes) {
    TopicSummary earlier = image.outcomeOf(proposal.id());
    if (earlier != null) {
      return Decision.unchanged(new Answer.TopicChanged(earlier));
    }
    try {
      Decision decision = decide(image, proposal.id(), proposal.command(), liveNodes);
      return proposal.validateOnly() ? Decision.unchanged(decision.answer()) : decision;
    } catch (ClusterException refusal) {
      return Decision.unchanged(new Answer.Refused(refusal.reason(), refusal.getMessage()));
    }
  }

  private Decision decide(MetadataImage image, UUID id, Command command, Set<Integer> live) {
    if (command instanceof Command.RegisterNode register) {
      return register(image, register.registration());
    } else if (command instanceof Command.CreateTopic create) {
      Topic topic = newTopic(image, create.topicId(), create.topic(), live);
      return changed(id, new Event.TopicCreated(topic), topic.summary());
    } else if (command instanceof Command.DeleteTopicByName delete) {
      return delete(id, existing(image, delete.name()));
    } else if (command instanceof Command.DeleteTopicById delete) {
      return delete(id, existing(image, delete.topicId()));
    } else if (command instanceof Command.AddPartitions add) {
      return addPartitions(image, id, add, live);
    } else if (command instanceof Command.AlterSettings alter) {
      Topic topic = existing(image, alter.name());
      Map<String, String> settings = validTogether(alter.change().applyTo(topic.settings()));
      if (!Objects.equals(settings.get(CLEANUP_POLICY), topic.settings().get(CLEANUP_POLICY))) {
        refuseIfInternal(topic, "it keeps its " + CLEANUP_POLICY);
      }
      return changed(id, new Event.SettingsReplaced(topic.id(), settings), topic.summary());
    }
    // A repeated reservation takes another block, which wastes ids and harms nothing.
    long first = image.nextProducerId();
    return new Decision(
        List.of(new Event.ProducerIdsReserved(first + PRODUCER_ID_BLOCK)),
        new Answer.ProducerIds(first, PRODUCER_ID_BLOCK));
  }

  /** A change that is valid by itself may clash with a setting that the topic has. */
  private static Map<String, String> validTogether(Map<String, String> settings) {
    try {
      TopicSettings.checkTogether(settings);
      return settings;
    } catch (SettingsException e) {
      throw new ClusterException(Reason.INVALID_SETTING, requireNonNull(e.getMessage()));
    }
  }

  private static Decision register(MetadataImage image, Registration registration) {
    return registration.equals(image.node(registration.nodeId()))
        ? Decision.unchanged(new Answer.Registered())
        : new Decision(List.of(new Event.NodeRegistered(registration)), new Answer.Registered());
  }

  private Topic newTopic(MetadataImage image, UUID topicId, NewTopic wanted, Set<Integer> live) {
    checkNameIsFree(image, wanted.name());
    int count = wanted.partitionCount();
    int factor = wanted.replicationFactor();
    List<Partition> partitions;
    if (wanted.assignments().isEmpty()) {
      count = count == NewTopic.DEFAULT ? defaultPartitionCount : count;
      factor = factor == NewTopic.DEFAULT ? defaultReplicationFactor : factor;
      partitions = assigner.place(image, List.of(), count, factor, live);
    } else if (count == NewTopic.DEFAULT && factor == NewTopic.DEFAULT) {
      partitions = assigner.accept(image, List.of(), wanted.assignments());
    } else {
      throw new ClusterException(
          Reason.INVALID_REQUEST,
          "With replicas assigned by hand, the partition count and replication factor must be -1.");
    }
    return new Topic(topicId, wanted.name(), partitions, wanted.settings());
  }

  private static void checkNameIsFree(MetadataImage image, String name) {
    Optional<String> problem = TopicNames.problemWith(name);
    if (problem.isPresent()) {
      throw new ClusterException(Reason.INVALID_TOPIC_NAME, problem.get());
    }
    String taken = image.nameCollidingWith(name);
    if (name.equals(taken)) {
      throw new ClusterException(Reason.TOPIC_EXISTS, "Topic '" + name + "' already exists.");
    }
    if (taken != null) {
      throw new ClusterException(
          Reason.INVALID_TOPIC_NAME,
          "Topic '%s' collides with topic '%s', since '.' and '_' count as the same."
              .formatted(name, taken));
    }
  }

  private Decision addPartitions(
      MetadataImage image, UUID id, Command.AddPartitions add, Set<Integer> live) {
    Topic topic = existing(image, add.name());
    refuseIfInternal(topic, "it keeps its number of partitions");
    List<Partition> earlier = topic.partitions();
    if (add.totalCount() <= earlier.size()) {
      throw new ClusterException(
          Reason.INVALID_PARTITIONS,
          "Topic '%s' already has %d partition(s), so %d would not be an increase."
              .formatted(topic.name(), earlier.size(), add.totalCount()));
    }
    int count = add.totalCount() - earlier.size();
    if (!add.assignments().isEmpty() && add.assignments().size() != count) {
      throw new ClusterException(
          Reason.INVALID_ASSIGNMENT,
          "The topic would get %d new partition(s), but replicas are assigned for %d."
              .formatted(count, add.assignments().size()));
    }
    List<Partition> added =
        add.assignments().isEmpty()
            ? assigner.place(image, earlier, count, topic.replicationFactor(), live)
            : assigner.accept(image, earlier, add.assignments());
    return changed(
        id,
        new Event.PartitionsAdded(topic.id(), added),
        new TopicSummary(topic.id(), topic.name(), add.totalCount(), topic.replicationFactor()));
  }

  /** A coordinator finds a key by the partition count, and needs the last record of every key. */
  private static void refuseIfInternal(Topic topic, String predicate) {
    if (topic.isInternal()) {
      throw new ClusterException(
          Reason.INVALID_REQUEST,
          "Topic '" + topic.name() + "' is internal, so " + predicate + ".");
    }
  }

  private static Decision delete(UUID id, Topic topic) {
    refuseIfInternal(topic, "it cannot be deleted");
    return changed(id, new Event.TopicDeleted(topic.id()), topic.summary());
  }

  private static Decision changed(UUID commandId, Event change, TopicSummary outcome) {
    return new Decision(
        List.of(change, new Event.CommandCompleted(commandId, outcome)),
        new Answer.TopicChanged(outcome));
  }

  private static Topic existing(MetadataImage image, String name) {
    Topic topic = image.topic(name);
    if (topic == null) {
      throw new ClusterException(
          Reason.UNKNOWN_TOPIC,
          TopicNames.problemWith(name).orElse("Topic '" + name + "' does not exist."));
    }
    return topic;
  }

  private static Topic existing(MetadataImage image, UUID topicId) {
    Topic topic = image.topic(topicId);
    if (topic == null) {
      throw new ClusterException(Reason.UNKNOWN_TOPIC_ID, "No topic has this id.");
    }
    return topic;
  }
}
