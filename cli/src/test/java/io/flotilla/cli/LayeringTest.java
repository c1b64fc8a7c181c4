package io.flotilla.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.flotilla.cli");

  @Test
  void dependenciesPointOneWay() {
    slices().matching("io.flotilla.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void commandsReachAClusterOnlyThroughTheClient() {
    noClasses()
        .that()
        .resideInAnyPackage("..console", "..topic", "..group", "..cluster", "..records", "..perf")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.flotilla.node..",
            "io.flotilla.log..",
            "io.flotilla.v1..",
            "io.grpc..",
            "org.apache..")
        .check(SOURCE);
  }
}
