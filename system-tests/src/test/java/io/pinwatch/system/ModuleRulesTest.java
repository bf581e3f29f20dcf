package io.pinwatch.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModuleRulesTest {
  private static final JavaClasses ALL =
      classesOf(
          "core",
          "report",
          "collector",
          "cli",
          "service-base",
          "oidc-login",
          "ingest-service",
          "analysis-service",
          "alert-service",
          "standalone");

  private static JavaClasses classesOf(String... modules) {
    return new ClassFileImporter()
        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
        .importPaths(
            Stream.of(modules)
                .map(module -> Program.CHECKOUT.resolve(module + "/target/classes"))
                .toArray(Path[]::new));
  }

  @Test
  void modulesDependInOneDirectionAndServicesNeverOnEachOther() {
    var rule = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String name :
        new String[] {
          "report", "collector", "cli", "service", "ingest", "analysis", "alert", "standalone"
        }) {
      rule = rule.layer(name).definedBy("io.pinwatch." + name + "..");
    }
    rule.whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("standalone")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("ingest")
        .mayOnlyBeAccessedByLayers("standalone")
        .whereLayer("analysis")
        .mayOnlyBeAccessedByLayers("standalone")
        .whereLayer("alert")
        .mayOnlyBeAccessedByLayers("standalone")
        .whereLayer("service")
        .mayOnlyBeAccessedByLayers("ingest", "analysis", "alert", "standalone")
        .whereLayer("collector")
        .mayOnlyBeAccessedByLayers("cli", "standalone")
        .whereLayer("report")
        .mayOnlyBeAccessedByLayers("cli", "ingest", "analysis", "standalone")
        .check(ALL);
  }

  @Test
  void coreDoesNoInputOrOutput() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(nio\\.(file|channels)|net|lang\\.foreign)\\.(?!URLEncoder).*"
                + "|java\\.io\\.(File.*|RandomAccessFile|PrintStream)|java\\.lang\\.Process.*")
        .check(classesOf("core"));
  }

  @Test
  void whatRunsOnNodesNeedsNeitherQuarkusNorKafka() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus..", "jakarta..", "io.vertx..", "org.apache.kafka..")
        .check(classesOf("core", "report", "collector", "cli"));
  }

  @Test
  void oneClassUsesTheInternalsOfKafkaStreams() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.CommitHook")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka.streams..internals..")
        .check(ALL);
  }

  @Test
  void readingAndRenderingReportsStayApart() {
    String reading = "io.pinwatch.report.read..";
    String[] rendering = {
      "io.pinwatch.report.text", "io.pinwatch.report.html", "io.pinwatch.report.csv"
    };
    noClasses()
        .that()
        .resideInAPackage(reading)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(rendering)
        .check(ALL);
    noClasses()
        .that()
        .resideInAnyPackage(rendering)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(reading)
        .check(ALL);
    slices().matching("io.pinwatch.(**)").should().beFreeOfCycles().check(classesOf("report"));
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(ALL.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @Test
  void packagesAreNamedForTheDomain() {
    noClasses().should().resideInAnyPackage("..util..", "..impl..", "..manager..").check(ALL);
  }
}
