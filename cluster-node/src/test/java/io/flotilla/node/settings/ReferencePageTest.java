package io.flotilla.node.settings;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the tables of docs/configuration.md. With -DupdateDocs it rewrites them first. */
class ReferencePageTest {
  private static final Path PAGE = Path.of("../docs/configuration.md");

  @Test
  void thePageSaysWhatTheCodeDefines() throws IOException {
    String page = Files.readString(PAGE);
    String expected = replaceTable(page, "node", settings(NodeSettings.GENERAL));
    expected = replaceTable(expected, "grpc", settings(GrpcSettings.ALL));
    expected = replaceTable(expected, "http", settings(HttpSettings.ALL));
    expected = replaceTable(expected, "groups", settings(GroupSettings.ALL));
    expected = replaceTable(expected, "refused", demands());
    expected = replaceTable(expected, "topic", inherited());
    expected = replaceTable(expected, "stored", settings(TopicSettings.STORED));
    expected = replaceTable(expected, "fixed", fixed());
    if (Boolean.getBoolean("updateDocs")) {
      Files.writeString(PAGE, expected);
    }

    assertThat(PAGE).as("the page; -DupdateDocs rewrites it").hasContent(expected);
    NodeSettings.ALIASES.forEach(
        (alias, setting) -> assertThat(page).contains("`" + alias + "` for `" + setting + "`"));
  }

  @Test
  void everyNodeSettingIsOnTheList() throws IllegalAccessException {
    List<Object> constants = new ArrayList<>();
    for (Field field : NodeSettings.class.getFields()) {
      if (field.getType() == Setting.class) {
        constants.add(field.get(null));
      }
    }

    assertThat(constants).containsExactlyInAnyOrderElementsOf(NodeSettings.GENERAL);
  }

  private static String settings(List<Setting<?>> settings) {
    return table(
        List.of("Key", "Default", "Accepts", "Meaning"),
        settings.stream()
            .map(
                it ->
                    List.of(
                        code(it.name()), it.defaultInWords(), it.accepts(), it.documentation())));
  }

  private static String inherited() {
    return table(
        List.of("On a topic", "On a node", "Default", "Accepts", "Meaning"),
        TopicDefaults.ALL.stream()
            .map(
                it ->
                    List.of(
                        code(it.own().name()),
                        it.nodeSettings().stream()
                            .map(setting -> code(setting.name()))
                            .collect(joining(", else ")),
                        it.own().defaultInWords(),
                        it.own().accepts(),
                        it.own().documentation())));
  }

  private static String fixed() {
    return table(
        List.of("Key", "Accepts only"),
        TopicSettings.FIXED.stream().map(it -> List.of(code(it.name()), it.accepts())));
  }

  private static String demands() {
    return table(
        List.of("Key", "Accepts only", "Because"),
        ForeignKeys.DEMANDS.stream()
            .map(
                it ->
                    List.of(
                        code(it.key()),
                        it.harmless().isEmpty()
                            ? "no value"
                            : code(String.join("` or `", it.harmless())),
                        it.reason())));
  }

  private static String table(List<String> headings, Stream<List<String>> rows) {
    return Stream.concat(Stream.of(headings, headings.stream().map(it -> "---").toList()), rows)
        .map(cells -> "| " + String.join(" | ", cells) + " |\n")
        .collect(joining());
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  private static String replaceTable(String page, String name, String table) {
    String opening = "<!-- table: " + name + " -->\n\n";
    assertThat(page).contains(opening);
    int start = page.indexOf(opening) + opening.length();
    return page.substring(0, start) + table + page.substring(page.indexOf("\n<!-- end -->", start));
  }
}
