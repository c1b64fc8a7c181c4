package io.flotilla.node;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.flotilla.node");

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.flotilla.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void frontsSitOnTheCoreAndReachItOnlyThroughItsInterface() {
    layers()
        .whereLayer("launch")
        .mayOnlyAccessLayers("node", "settings")
        .whereLayer("node")
        .mayOnlyAccessLayers(
            "kafka",
            "grpc",
            "http",
            "health",
            "metrics",
            "console",
            "traffic",
            "lag",
            "group coordinator",
            "groups",
            "shards",
            "partition",
            "core",
            "cluster",
            "settings")
        .whereLayer("kafka")
        .mayOnlyAccessLayers(
            "traffic",
            "groups",
            "coordinator",
            "partition",
            "cluster",
            "metadata",
            "settings",
            "outcome")
        .whereLayer("grpc")
        .mayOnlyAccessLayers(
            "traffic",
            "lag",
            "groups",
            "coordinator",
            "partition",
            "cluster",
            "metadata",
            "settings",
            "outcome")
        .check(CLASSES);
  }

  @Test
  void theHttpPortKnowsNoRouteAndMonitoringNoFront() {
    layers()
        .whereLayer("http")
        .mayOnlyAccessLayers("settings", "outcome")
        .whereLayer("health")
        .mayOnlyAccessLayers("cluster", "metadata")
        .whereLayer("metrics")
        .mayOnlyAccessLayers(
            "http",
            "health",
            "traffic",
            "lag",
            "groups",
            "partition",
            "cluster",
            "metadata",
            "settings")
        .whereLayer("traffic")
        .mayOnlyAccessLayers("metadata")
        .check(CLASSES);
  }

  @Test
  void whatLiesBelowTheFrontsPointsDown() {
    layers()
        .whereLayer("lag")
        .mayOnlyAccessLayers(
            "group coordinator", "groups", "partition", "core", "cluster", "metadata", "settings")
        .whereLayer("group coordinator")
        .mayOnlyAccessLayers("groups", "shards", "coordinator", "core", "metadata", "settings")
        .whereLayer("groups")
        .mayOnlyAccessLayers("metadata")
        .whereLayer("shards")
        .mayOnlyAccessLayers(
            "coordinator", "partition", "core", "cluster", "metadata", "settings", "outcome")
        .whereLayer("coordinator")
        .mayOnlyAccessLayers("metadata")
        .whereLayer("partition")
        .mayOnlyAccessLayers("traffic", "cluster", "metadata", "settings")
        .whereLayer("core")
        .mayOnlyAccessLayers("cluster", "metadata", "placement", "settings", "outcome")
        .whereLayer("cluster")
        .mayOnlyAccessLayers("metadata", "settings")
        .whereLayer("metadata")
        .mayOnlyAccessLayers("placement")
        .whereLayer("outcome")
        .mayNotAccessAnyLayer()
        .whereLayer("placement")
        .mayNotAccessAnyLayer()
        .whereLayer("settings")
        .mayNotAccessAnyLayer()
        .check(CLASSES);
  }

  @Test
  void theConsoleReadsWhatTheOtherFrontsDoAndKnowsNoneOfThem() {
    layers()
        .whereLayer("console")
        .mayOnlyAccessLayers(
            "http",
            "traffic",
            "lag",
            "groups",
            "coordinator",
            "partition",
            "core",
            "cluster",
            "metadata",
            "settings",
            "outcome")
        .check(CLASSES);
  }

  @Test
  void usesNeitherRatisNorTheInsidesOfTheLogLibrary() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.apache.ratis..", "io.flotilla.log..")
                .and(
                    not(
                        resideInAnyPackage(
                            "io.flotilla.log", "io.flotilla.log.host", "io.flotilla.log.disk"))))
        .check(CLASSES);
  }

  @Test
  void whatDecidesOpensNothingAndStartsNoThread() {
    noClasses()
        .that(resideInAnyPackage("..metadata..", "..placement..", "..cluster.decision.."))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.io..",
            "java.net..",
            "java.nio..",
            "java.util.concurrent..",
            "io.netty..",
            "io.flotilla.log.host",
            "io.flotilla.log.disk")
        .check(CLASSES);
  }

  @Test
  void theRulesOfGroupsOpenNothingAndStartNoThread() {
    noClasses()
        .that(
            resideInAnyPackage(
                "..groups.state",
                "..groups.classic",
                "..groups.consumer",
                "..groups.rules",
                "..coordinator"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.io..",
            "java.net..",
            "java.nio.*",
            "java.time..",
            "java.util.concurrent..",
            "io.netty..",
            "io.flotilla.log..",
            "..cluster..",
            "..shard")
        .check(CLASSES);
  }

  @Test
  void coordinatorsLagAndConsoleShareOnlyTheCoresThreadAndEncoding() {
    noClasses()
        .that(resideInAnyPackage("..coordinator..", "..groups..", "..lag", "..console.."))
        .should()
        .dependOnClassesThat(
            resideInAPackage("..cluster.*")
                .and(not(nameMatching(".*\\.(CoreThread|Encoder|Decoder)"))))
        .check(CLASSES);
  }

  @Test
  void onlyTheKafkaFrontKnowsKafkasMessages() {
    noClasses()
        .that(not(resideInAPackage("io.flotilla.node.kafka..")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.kafka.common.message", "org.apache.kafka.common.requests")
        .check(CLASSES);
  }

  @Test
  void onlyTheGrpcFrontKnowsGrpc() {
    noClasses()
        .that(not(resideInAPackage("io.flotilla.node.grpc..")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.grpc..", "io.flotilla.v1", "com.google.protobuf..")
        .check(CLASSES);
  }

  @Test
  void onlyTheMetricsPageKnowsMicrometer() {
    noClasses()
        .that(not(resideInAPackage("io.flotilla.node.metrics")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.micrometer..", "io.prometheus..")
        .check(CLASSES);
  }

  private static LayeredArchitecture layers() {
    return layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("launch")
        .definedBy("io.flotilla.node.launch..")
        .layer("node")
        .definedBy("io.flotilla.node")
        .layer("kafka")
        .definedBy("io.flotilla.node.kafka..")
        .layer("grpc")
        .definedBy("io.flotilla.node.grpc..")
        .layer("http")
        .definedBy("io.flotilla.node.http")
        .layer("health")
        .definedBy("io.flotilla.node.health")
        .layer("console")
        .definedBy("io.flotilla.node.console..")
        .layer("metrics")
        .definedBy("io.flotilla.node.metrics")
        .layer("traffic")
        .definedBy("io.flotilla.node.traffic")
        .layer("partition")
        .definedBy("io.flotilla.node.partition..")
        .layer("lag")
        .definedBy("io.flotilla.node.lag")
        .layer("group coordinator")
        .definedBy("io.flotilla.node.groups.*")
        .layer("groups")
        .definedBy("io.flotilla.node.groups")
        .layer("shards")
        .definedBy("io.flotilla.node.coordinator.shard")
        .layer("coordinator")
        .definedBy("io.flotilla.node.coordinator")
        .layer("core")
        .definedBy("io.flotilla.node.cluster.*")
        .layer("cluster")
        .definedBy("io.flotilla.node.cluster")
        .layer("metadata")
        .definedBy("io.flotilla.node.metadata..")
        .layer("outcome")
        .definedBy("io.flotilla.node.outcome")
        .layer("placement")
        .definedBy("io.flotilla.node.placement..")
        .layer("settings")
        .definedBy("io.flotilla.node.settings..");
  }
}
