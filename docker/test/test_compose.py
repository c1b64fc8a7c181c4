"""Where the scenario runs, and what is checked in the files alone."""

import json
import os
import shutil
import subprocess
import unittest
from typing import Any

import scenario
from host import CHECKOUT, DOCKER_FOLDER, Host
from standin.bases import JDK_VARIABLE
from standin.dockerfile import context_files
from standin.machine import machine


class OnDocker(scenario.Scenario):
    @classmethod
    def setUpClass(cls) -> None:
        host = Host([])
        if not shutil.which("docker") or host.attempt("docker", "info").returncode != 0:
            raise unittest.SkipTest("no Docker engine answers, so nothing was run on Docker")
        cls.start_on(host)


class InNamespaces(scenario.Scenario):
    @classmethod
    def setUpClass(cls) -> None:
        if os.geteuid() != 0:
            raise unittest.SkipTest("only root can make network namespaces")
        if JDK_VARIABLE not in os.environ:
            raise unittest.SkipTest(f"{JDK_VARIABLE} names no JDK to take the place of the image's")
        cls.start_on(Host(cls.enterClassContext(machine(DOCKER_FOLDER))))


class Files(unittest.TestCase):
    """What the scenario cannot see: that something is absent."""

    def services(self, **variables: str) -> Any:
        compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
        config = [*compose, "--profile", "chaos", "config", "--format", "json"]
        text = subprocess.check_output(config, cwd=DOCKER_FOLDER, env=os.environ | variables)
        return json.loads(text)["services"]

    def test_only_client_ports_are_published_and_only_on_loopback(self) -> None:
        ports = [port for it in self.services().values() for port in it.get("ports", [])]
        self.assertEqual({port["host_ip"] for port in ports}, {"127.0.0.1"})
        self.assertNotIn(9392, {port["target"] for port in ports})

    def test_the_prefix_moves_the_ports_and_what_the_host_is_told(self) -> None:
        services = self.services(PORT_PREFIX="29")
        for index, name in enumerate(scenario.NODES):
            kafka, grpc, http = (port["published"] for port in services[name]["ports"])
            self.assertEqual([kafka, grpc, http], [str(it + index) for it in (29092, 29192, 29292)])
            told = services[name]["environment"]
            self.assertIn(f"HOST://127.0.0.1:{kafka}", told["FLOTILLA_ADVERTISED_LISTENERS"])
            self.assertIn(f"HOST://127.0.0.1:{grpc}", told["FLOTILLA_GRPC_ADVERTISED_LISTENERS"])

    def test_the_chaos_service_mounts_the_checkout_and_no_docker_socket(self) -> None:
        mounts = [(it["source"], it["target"]) for it in self.services()["chaos"]["volumes"]]
        self.assertEqual(mounts, [(str(CHECKOUT), "/checkout")])

    def test_a_build_gets_no_output_history_or_data(self) -> None:
        unwanted = {".git", ".flotilla", "chaos-reports", "node_modules", "target"}
        self.assertEqual([it for it in context_files(CHECKOUT) if unwanted & set(it.parts)], [])
