# From the root of a checkout: docker build -f docker/Dockerfile -t flotilla .

# The jars are the same on every platform, so Maven never has to run under emulation.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-25-noble AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn -B --no-transfer-progress -Dquick -Dmaven.test.skip -pl cli -am package \
    && mkdir /flotilla \
    && tar -xzf cli/target/flotilla-*.tar.gz -C /flotilla --strip-components=1 --no-same-owner

# The kit needs raft-log's test classes, so they are compiled. No test runs.
FROM build AS build-chaos
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn -B --no-transfer-progress -Dquick -DskipTests -Pdist -pl chaos-tests -am package

FROM eclipse-temurin:25-jre-noble AS chaos
COPY --from=build-chaos /src/chaos-tests/target/dist.new /opt/chaos/lib
COPY --chmod=755 chaos-tests/src/dist/chaos docker/image/as-folder-owner /usr/local/bin/
# Whoever runs the kit saves an archive of classes beside its jars.
RUN chmod 1777 /opt/chaos/lib
WORKDIR /checkout
ENTRYPOINT ["as-folder-owner", "chaos", "/opt/chaos/lib"]
CMD ["list"]

# The last stage is the default one.
FROM eclipse-temurin:25-jre-noble AS node
COPY --from=build /flotilla /opt/flotilla
ENV PATH=/opt/flotilla/bin:$PATH
# A new volume takes its owner from the folder that it covers.
RUN groupadd --gid 10001 flotilla \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/flotilla --no-create-home flotilla \
    && install -d -o flotilla -g flotilla /var/lib/flotilla \
    && install -d /etc/flotilla
# The archive of classes only shortens the start, so a slow or emulating builder goes without.
ARG BUILDPLATFORM
ARG TARGETPLATFORM
RUN [ "$BUILDPLATFORM" != "$TARGETPLATFORM" ] || flotilla warm-up || true
COPY --chmod=644 docker/image/flotilla.properties /etc/flotilla/
COPY --chmod=755 docker/image/flotilla-health /usr/local/bin/
USER 10001:10001
WORKDIR /var/lib/flotilla
VOLUME ["/var/lib/flotilla"]
EXPOSE 9092 9192 9292
HEALTHCHECK --interval=3s --timeout=3s --start-period=2m --retries=3 CMD ["flotilla-health"]
# The launcher ends in exec, so the JVM is process 1 and gets SIGTERM.
ENTRYPOINT ["flotilla"]
CMD ["node", "start", "--config", "/etc/flotilla/flotilla.properties"]
