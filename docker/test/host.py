"""The machine on which the scenario types its commands."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[2]
DOCKER_FOLDER = CHECKOUT / "docker"

# Not the usual name, so that the scenario never removes the volumes of a cluster in use.
PROJECT = "flotilla-scenario"
IMAGE = f"{PROJECT}-node1"

COMMAND_SECONDS = 180
BUILD_SECONDS = 1200

Word = str | Path


class Host:
    def __init__(self, prefix: list[str]) -> None:
        """The prefix is the words that take a command to the machine, if it is not this one."""
        self.prefix = prefix
        environment = os.environ | {"COMPOSE_PROJECT_NAME": PROJECT}
        self.options: dict[str, Any] = {"cwd": DOCKER_FOLDER, "env": environment, "text": True}

    def attempt(
        self, *command: Word, stdin: str = "", seconds: int = COMMAND_SECONDS
    ) -> subprocess.CompletedProcess[str]:
        words = [*self.prefix, *command]
        return subprocess.run(
            words, input=stdin, capture_output=True, timeout=seconds, check=False, **self.options
        )

    def run(self, *command: Word, stdin: str = "", seconds: int = COMMAND_SECONDS) -> str:
        """What a command prints. It has to succeed."""
        result = self.attempt(*command, stdin=stdin, seconds=seconds)
        if result.returncode != 0:
            raise AssertionError(
                f"{command} exited with {result.returncode}:\n{result.stdout}{result.stderr}"
            )
        return result.stdout

    def compose(self, *words: Word) -> str:
        return self.run("docker", "compose", *words, seconds=BUILD_SECONDS)

    def flotilla(self, *words: str, stdin: str = "") -> str:
        """The checkout's command, with no flag to say where the cluster is."""
        return self.run(CHECKOUT / "bin/flotilla", *words, stdin=stdin)

    def sibling(self, *words: Word, stdin: str = "") -> str:
        """Runs a container beside the nodes. The words are docker's flags, and then an image."""
        flags = ["--rm", "--interactive", "--network", f"{PROJECT}_default"]
        return self.run("docker", "run", *flags, *words, stdin=stdin)

    @contextmanager
    def container(self, role: str, *words: str) -> Iterator[str]:
        """Yields the name of a container that runs in the background meanwhile."""
        name = f"{PROJECT}-{role}"
        self.run("docker", "run", "--detach", "--name", name, *words)
        try:
            yield name
        finally:
            self.run("docker", "rm", "--force", "--volumes", name)
