package io.flotilla.bench;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter().importPackages("io.flotilla.bench");

  @Test
  void dependenciesPointOneWay() {
    slices().matching("io.flotilla.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void noWorkloadKnowsWhoseClusterItHas() {
    noClasses()
        .that()
        .resideInAPackage("..work")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(".*(Flotilla|Kafka)Brokers")
        .check(SOURCE);
  }
}
