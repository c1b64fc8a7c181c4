package io.flotilla.log;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final String ROOT = "io.flotilla.log";

  /** Each package may use those after it, and none before. */
  private static final List<String> LAYERS =
      List.of(
          ".host",
          ".replica",
          ".consensus",
          ".peer",
          ".store",
          ".message",
          ".journal",
          ".compaction",
          ".segment",
          ".producer",
          ".entry",
          ".loop",
          ".disk",
          "");

  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  @Test
  void dependenciesPointOneWay() {
    var rule =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .ensureAllClassesAreContainedInArchitecture();
    for (String layer : LAYERS) {
      rule = rule.layer(ROOT + layer).definedBy(ROOT + layer);
    }
    rule = rule.whereLayer(ROOT + LAYERS.get(0)).mayNotBeAccessedByAnyLayer();
    for (int i = 1; i < LAYERS.size(); i++) {
      rule =
          rule.whereLayer(ROOT + LAYERS.get(i))
              .mayOnlyBeAccessedByLayers(
                  LAYERS.subList(0, i).stream().map(ROOT::concat).toArray(String[]::new));
    }
    rule.check(SOURCE);
  }

  @Test
  void onlyConsensusKnowsRatis() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..consensus")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.ratis..")
        .check(SOURCE);
  }

  @Test
  void allFileAccessGoesThroughTheDiskInterface() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..disk")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            Files.class,
            FileChannel.class,
            RandomAccessFile.class,
            FileInputStream.class,
            FileOutputStream.class)
        .check(SOURCE);
  }
}
