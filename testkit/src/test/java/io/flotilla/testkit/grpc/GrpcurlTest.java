package io.flotilla.testkit.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flotilla.testkit.EmbeddedCluster;
import io.flotilla.testkit.FlotillaExtension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the commands of docs/grpc-api.md. A grpcurl that is missing fails the test. */
@Tag("compatibility")
class GrpcurlTest {
  @RegisterExtension static final FlotillaExtension FLOTILLA = FlotillaExtension.withNodes(3);

  private static final Pattern EXAMPLE =
      Pattern.compile("(?ms)^\\$ (grpcurl.*?[^\\\\])\n(.*?)\n(?:\n|```)");

  @Test
  void eachCommandPrintsWhatThePageShows(EmbeddedCluster cluster) throws Exception {
    Matcher examples = EXAMPLE.matcher(Files.readString(Path.of("../docs/grpc-api.md")));
    assertThat(examples.find()).isTrue();
    do {
      String command = examples.group(1);
      for (int id : cluster.nodeIds()) {
        command = command.replace("localhost:" + (9191 + id), cluster.grpcAddress(id));
      }
      Process grpcurl = new ProcessBuilder("sh", "-c", command).redirectErrorStream(true).start();

      assertThat(new String(grpcurl.getInputStream().readAllBytes(), UTF_8))
          .as(command)
          .isEqualToIgnoringWhitespace(examples.group(2));
    } while (examples.find());
  }
}
