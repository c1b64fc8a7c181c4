package io.flotilla.chaos;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final String ROOT = "io.flotilla.chaos.";

  /** What each package may use. Clients, faults and the checker know nothing of each other. */
  private static final Map<String, List<String>> USES =
      Map.of(
          "cli",
          List.of("run", "schedule", "fault", "cluster", "report", "checker", "history"),
          "run",
          List.of(
              "schedule",
              "fault",
              "client",
              "driver",
              "cluster",
              "node",
              "report",
              "checker",
              "history"),
          "schedule",
          List.of("fault"),
          "fault",
          List.of("cluster", "node", "history"),
          "cluster",
          List.of("node", "history"),
          "node",
          List.of("history"),
          "client",
          List.of("driver", "history"),
          "driver",
          List.of("history"),
          "report",
          List.of("checker", "history"),
          "checker",
          List.of("history"));

  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.flotilla.chaos");

  @Test
  void dependenciesPointOneWay() {
    var rule =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .ensureAllClassesAreContainedInArchitecture()
            .layer("history")
            .definedBy(ROOT + "history");
    for (String layer : USES.keySet()) {
      rule = rule.layer(layer).definedBy(ROOT + layer);
    }
    for (var layer : USES.entrySet()) {
      rule =
          rule.whereLayer(layer.getKey())
              .mayOnlyAccessLayers(layer.getValue().toArray(String[]::new));
    }
    rule.whereLayer("history").mayNotAccessAnyLayer().check(SOURCE);
  }

  /** Otherwise the node would have a clock that no fault moves. */
  @Test
  void theProductReadsNoWallClockButTheOneThatItIsGiven() {
    noClasses()
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.flotilla.log", "io.flotilla.node"));
  }

  @Test
  void theJudgeKnowsNothingOfTheProduct() {
    noClasses()
        .that()
        .resideInAnyPackage(ROOT + "history", ROOT + "checker", ROOT + "report")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.flotilla.log..", "io.flotilla.node..", "io.flotilla.client..")
        .check(SOURCE);
  }
}
