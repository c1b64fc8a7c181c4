package io.flotilla.client;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.flotilla.client");

  @Test
  void ofThePublicTypesOnlyTheEntryPointKnowsTheInsidesOrGrpc() {
    noClasses()
        .that(resideInAPackage("io.flotilla.client").and(not(belongToAnyOf(FlotillaClient.class))))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.flotilla.client.*", "io.flotilla.v1", "io.grpc..", "io.netty..")
        .check(CLASSES);
  }

  @Test
  void theInsidesFormNoCycle() {
    slices().matching("io.flotilla.client.(*)").should().beFreeOfCycles().check(CLASSES);
  }
}
