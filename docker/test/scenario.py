"""What a user does with the compose file. The commands are the same with or without an engine."""

import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from host import CHECKOUT, DOCKER_FOLDER, IMAGE, PROJECT, Host

NODES = ("node1", "node2", "node3")
MEMORY_LIMIT = 1280 << 20
JARS = CHECKOUT / "chaos-tests/target/dist"
BOOTSTRAP = ("--env", "FLOTILLA_BOOTSTRAP=node1:9192")
HTTP_GET = r"""exec 3<>"/dev/tcp/$0/$1"
printf 'GET %s HTTP/1.0\r\nHost: %s:%s\r\n\r\n' "$2" "$0" "$1" >&3 && head -n 1 <&3"""


class Scenario(unittest.TestCase):
    """The tests share one cluster, and each leaves it healthy."""

    host: Host
    scratch: Path

    @classmethod
    def start_on(cls, host: Host) -> None:
        cls.host = host
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.scratch.chmod(0o755)
        # Each of these builds the checkout first, for which the host may have no network.
        for build in ((CHECKOUT / "bin/flotilla", "--version"), (CHECKOUT / "bin/chaos", "list")):
            subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        client = DOCKER_FOLDER / "test/KafkaRoundTrip.java"
        host.run("javac", "--release", "17", "-cp", f"{JARS}/*", "-d", cls.scratch, client)
        cls.addClassCleanup(host.compose, "down", "--volumes")
        host.compose("up", "--build", "--wait")

    def setUp(self) -> None:
        self.await_health()

    def test_a_node_is_process_1_and_not_root_and_its_heap_follows_the_limit(self) -> None:
        status = self.inside("node1", "cat", "/proc/1/status")
        self.assertRegex(status, r"Name:\s+java\n")
        self.assertRegex(status, r"Uid:\s+10001\s")
        java = self.inside("node1", "cat", "/proc/1/cmdline").split("\0")
        flags = [word for word in java if word.startswith(("@", "-X"))]
        settings = self.inside("node1", "java", *flags, "-XX:+PrintFlagsFinal", "-version")
        self.assertRegex(settings, rf" MaxHeapSize += {512 << 20} ")

    def test_a_node_starts_from_the_classes_that_the_build_archived(self) -> None:
        self.assertIn("/opt/flotilla/lib/archives/", self.inside("node1", "cat", "/proc/1/maps"))

    def test_kafka_clients_are_told_addresses_that_they_can_reach(self) -> None:
        self.assertEqual(
            self.kafka_from_host("localhost:9092", "kafka-host"),
            ["127.0.0.1:9092", "127.0.0.1:9093", "127.0.0.1:9094"],
        )
        container = ["--volume", f"{self.scratch}:/client", "--entrypoint", "java", IMAGE]
        client = ["-cp", "/opt/flotilla/lib/*:/client", "KafkaRoundTrip"]
        told = self.host.sibling(*container, *client, "node1:9092", "kafka-sibling")
        self.assertEqual(sorted(told.split()), ["node1:9092", "node2:9093", "node3:9094"])

    def test_grpc_clients_reach_every_node_from_the_host_a_sibling_and_exec(self) -> None:
        self.create_on_each_node("grpc")
        self.host.flotilla("produce", "grpc", "--input", "json", stdin=for_each_node("host"))
        produce = [*BOOTSTRAP, IMAGE, "produce", "grpc", "--input", "json"]
        self.host.sibling(*produce, stdin=for_each_node("sibling"))
        read = self.inside("node2", "flotilla", "consume", "grpc", "--to-end")
        self.assertEqual(sorted(read.split()), ["host"] * 3 + ["sibling"] * 3)

    def test_the_console_answers_to_localhost_and_to_the_service_name(self) -> None:
        for port, node in enumerate(NODES, 9292):
            get = ["-c", HTTP_GET]
            self.assertIn(" 200 ", self.host.run("bash", *get, "localhost", str(port), "/"))
            shell = ["--entrypoint", "bash", IMAGE]
            self.assertIn(" 200 ", self.host.sibling(*shell, *get, node, str(port), "/"))

    def test_a_node_that_is_cut_off_is_live_but_not_ready(self) -> None:
        container = self.host.compose("ps", "--quiet", "node3").strip()
        self.host.run("docker", "network", "disconnect", f"{PROJECT}_peers", container)
        try:
            self.eventually(lambda: self.health(container) == 1, "node3 is not ready")
            self.assertEqual(self.health(container, "live"), 0)
        finally:
            rejoin = ["--alias", "peer3", f"{PROJECT}_peers", container]
            self.host.run("docker", "network", "connect", *rejoin)
        self.eventually(lambda: self.health(container) == 0, "node3 is ready")

    def test_peers_and_a_client_find_a_node_on_its_new_address(self) -> None:
        self.create_on_each_node("moving")
        on_default = ["--network", f"{PROJECT}_default"]
        follow = [*on_default, *BOOTSTRAP, IMAGE, "consume", "moving", "--from-beginning"]
        with self.host.container("reader", *follow) as reader:

            def is_read_from_each_node(value: str, seconds: int) -> None:
                self.host.flotilla("produce", "moving", "--input=json", stdin=for_each_node(value))
                self.eventually(
                    lambda: self.host.run("docker", "logs", reader).split().count(value) == 3,
                    f"the reader has '{value}' from each node",
                    seconds,
                )

            is_read_from_each_node("before", 60)
            old = self.inside("node1", "hostname", "-I").split()
            container = self.host.compose("ps", "--quiet", "node1").strip()
            self.host.compose("stop", "node1")
            self.assertEqual(self.host.run("docker", "wait", container), "0\n")
            sleep = [*on_default, "--entrypoint", "sleep", IMAGE, "600"]
            with self.host.container("squatter", *sleep) as squatter:
                self.host.run("docker", "network", "connect", f"{PROJECT}_peers", squatter)
                self.host.compose("start", "node1")
                new = self.inside("node1", "hostname", "-I").split()
                self.assertTrue(len(new) == 2 and set(old).isdisjoint(new), f"{old} to {new}")
                self.await_health()
                # With the usual caches of the JVM and gRPC, this would take up to 30 seconds.
                is_read_from_each_node("after", 8)

    def test_records_outlive_the_containers(self) -> None:
        self.host.flotilla("produce", "kept", stdin="hello\n")
        self.host.compose("down")
        self.host.compose("up", "--build", "--wait")
        self.assertEqual(self.host.flotilla("consume", "kept", "--to-end"), "hello\n")

    def test_nodes_stay_within_their_memory_limit_under_load(self) -> None:
        def start_times() -> list[str]:
            return [self.inside(node, "cat", "/proc/1/stat").split()[21] for node in NODES]

        started = start_times()
        self.host.flotilla("topic", "create", "perf", "--partitions", "12")
        self.host.flotilla("perf", "produce", "--records", "600000", "--size", "1000")
        self.assertEqual(start_times(), started, "A node has restarted.")
        for node in NODES:
            kibibytes = re.findall(r"VmHWM:\s+(\d+)", self.inside(node, "cat", "/proc/1/status"))
            peak = int(kibibytes[0]) << 10
            print(f"\n  {node} peaked at {peak >> 20} MiB", end=" ", flush=True)
            self.assertLess(peak, MEMORY_LIMIT)
        self.host.flotilla("topic", "delete", "perf", "--yes")

    def test_the_cluster_file_kills_pauses_and_isolates_and_spares_other_topics(self) -> None:
        self.host.flotilla("produce", "bystander", stdin="unharmed\n")
        topics = self.topics()
        run = (CHECKOUT / "bin/chaos", "run", "--cluster", "cluster.conf")
        options = ("--seed", "7", "--rate", "500", "--out", self.scratch / "reports")
        for suite in (
            "--suite kill --steps 2",
            "--suite partition --steps 1",
            "--suite pause --steps 1 --only long-pause",
        ):
            with self.subTest(suite):
                self.host.run(*run, *suite.split(), *options)
        self.assertEqual(self.topics(), topics)
        self.assertEqual(self.host.flotilla("consume", "bystander", "--to-end"), "unharmed\n")

    def test_the_chaos_service_leaves_a_report_that_the_hosts_user_owns(self) -> None:
        checkout = self.scratch / "checkout"
        checkout.mkdir()
        if os.geteuid() == 0:
            os.chown(checkout, 4321, 4321)
        service = ["run", "--build", "--rm", "-T", "--volume", f"{checkout}:/checkout", "chaos"]
        run = ["run", "--suite", "kill", "--steps", "2", "--seed", "7", "--rate", "500"]
        printed = self.host.compose(*service, *run)
        report = checkout / re.findall(r"Report: (.*)", printed)[0]
        self.assertIn("<html", report.read_text())
        self.assertEqual({it.stat().st_uid for it in checkout.rglob("*")}, {checkout.stat().st_uid})

    def test_the_image_with_no_settings_is_one_node_for_the_host(self) -> None:
        self.host.compose("down")
        self.addCleanup(self.host.compose, "up", "--build", "--wait")
        ports = ["--publish", "127.0.0.1:9092:9092", "--publish", "127.0.0.1:9192:9192"]
        with self.host.container("single", *ports, IMAGE) as single:
            self.eventually(lambda: self.health(single) == 0, "the node is ready")
            self.assertEqual(self.kafka_from_host("localhost:9092", "one"), ["127.0.0.1:9092"])
            self.host.flotilla("produce", "one", stdin="hello\n")
            read = self.host.run("docker", "exec", single, "flotilla", "consume", "one", "--to-end")
            self.assertEqual(read.split(), ["127.0.0.1:9092", "hello"])

    def inside(self, node: str, *command: str) -> str:
        return self.host.compose("exec", "-T", node, *command)

    def health(self, container: str, *check: str) -> int:
        return self.host.attempt("docker", "exec", container, "flotilla-health", *check).returncode

    def topics(self) -> set[str]:
        """Those that a user would call theirs."""
        rows = self.host.flotilla("topic", "list").splitlines()[1:]
        return {row.split()[0] for row in rows if not row.startswith("__")}

    def create_on_each_node(self, topic: str) -> None:
        """With one replica, a partition can be reached only through the address of its node."""
        self.host.flotilla("topic", "create", topic, "--partitions", "3", "--replicas", "1")

    def kafka_from_host(self, address: str, topic: str) -> list[str]:
        client = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{JARS}/*:{self.scratch}"]
        return sorted(self.host.run(*client, "KafkaRoundTrip", address, topic).split())

    def await_health(self) -> None:
        status = (CHECKOUT / "bin/flotilla", "cluster", "status")
        self.eventually(lambda: self.host.attempt(*status).returncode == 0, "all nodes are healthy")

    def eventually(self, condition: Callable[[], bool], claim: str, seconds: int = 60) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"Waited in vain until {claim}.")
            time.sleep(0.3)


def for_each_node(value: str) -> str:
    """The input of produce: one record for each of three partitions."""
    return "".join(json.dumps({"partition": it, "value": value}) + "\n" for it in range(3))
