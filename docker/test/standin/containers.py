"""The life of a container: a jail with a network namespace, and socat for its published ports."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from . import images, networks
from .jail import Jail
from .system import Refusal, in_memory, locked, made, on_disk, run

HEALTHY_SECONDS = 120
SILENT: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}


@dataclass
class Container:
    name: str
    image: str
    command: list[str] = field(default_factory=list)
    entrypoint: str | None = None
    environment: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """For each of its networks."""
    ports: list[str] = field(default_factory=list)
    """Each is ADDRESS:PUBLISHED:TARGET."""
    binds: dict[str, str] = field(default_factory=dict)
    volumes: dict[str, str] = field(default_factory=dict)
    memory_limit: int | None = None
    grace_seconds: int = 10
    forwarders: list[int] = field(default_factory=list)

    @staticmethod
    def named(name: str) -> "Container":
        return Container(**json.loads(in_memory("containers", name, "spec").read_text()))

    def file(self, name: str) -> Path:
        return made(in_memory("containers", self.name)) / name

    def save(self) -> None:
        self.file("spec").write_text(json.dumps(asdict(self)))

    def is_running(self) -> bool:
        return self.file("pid").exists() and not self.file("status").exists()

    def start(self) -> None:
        """Returns once the entry point runs. Its output and its exit status go to files."""
        if self.is_running():
            return
        for name in ("pid", "status"):
            self.file(name).unlink(missing_ok=True)
        self.attach()
        keep_status = '"$@"; echo $? >"$0.new"; mv "$0.new" "$0"'
        with self.file("log").open("a") as log:
            subprocess.Popen(
                ["sh", "-c", keep_status, self.file("status"), *self.jail().words()],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        if not wait_for(self.file("pid").exists, HEALTHY_SECONDS):
            raise Refusal(f"{self.name} did not start: {self.file('log').read_text()}")

    def run_once(self) -> int:
        """Runs it on this command's input and output, and then removes it."""
        self.attach()
        status = subprocess.run(self.jail().words(), check=False).returncode
        self.detach()
        shutil.rmtree(in_memory("containers", self.name))
        return status

    def execute(self, command: list[str], **streams: Any) -> int:
        jail = self.jail()
        user, group = jail.user.split(":")
        enter = ["--mount", "--net", "--pid", "--root", "--wd", "--setuid", user, "--setgid", group]
        variables = [f"{name}={value}" for name, value in jail.environment.items()]
        words = ["nsenter", "--target", str(self.pid()), *enter, "/bin/env", "-i", *variables]
        return subprocess.run([*words, *command], check=False, **streams).returncode

    def await_health(self) -> None:
        check = images.load(self.image).health_check
        if not wait_for(lambda: self.execute(check, **SILENT) == 0, HEALTHY_SECONDS, pause=0.5):
            raise Refusal(f"{self.name} is unhealthy")

    def pid(self) -> int:
        if not self.is_running():
            raise Refusal(f"{self.name} is not running: {self.file('log').read_text()[-2000:]}")
        return int(self.file("pid").read_text())

    def send(self, number: signal.Signals) -> None:
        os.kill(self.pid(), number)

    def stop(self, first: signal.Signals = signal.SIGTERM) -> None:
        for number in (first, signal.SIGKILL):
            if self.is_running():
                self.send(number)
                wait_for(self.file("status").exists, self.grace_seconds)
        self.detach()

    def attach(self) -> None:
        namespace = networks.namespace_of(self.name)
        self.file(namespace.name).touch()
        run("unshare", f"--net={namespace}", "ip", "link", "set", "lo", "up")
        with locked():
            for network, aliases in self.aliases.items():
                networks.connect(network, self.name, aliases)
            self.forwarders = [self.forward(*port.split(":")) for port in self.ports]
        self.save()

    def forward(self, address: str, published: str, target: str) -> int:
        listen = f"TCP-LISTEN:{published},bind={address},fork,reuseaddr,nodelay,backlog=128"
        connect = f"TCP:{networks.public_address(self.name)}:{target},nodelay"
        words = ["socat", "-b", "262144", listen, connect]
        return subprocess.Popen(
            words, **SILENT, stderr=subprocess.DEVNULL, start_new_session=True
        ).pid

    def detach(self) -> None:
        namespace = networks.namespace_of(self.name)
        if not namespace.exists():
            return
        while self.forwarders:
            os.killpg(self.forwarders.pop(), signal.SIGKILL)
        self.save()
        with locked():
            for network in self.aliases:
                networks.disconnect(network, self.name)
        run("umount", namespace)
        namespace.unlink()

    def jail(self) -> Jail:
        image = images.load(self.image)
        if self.entrypoint:
            command = [self.entrypoint, *self.command]
        else:
            command = [*image.entrypoint, *(self.command or image.command)]
        volumes = dict.fromkeys(image.volumes, self.name) | self.volumes
        return Jail(
            str(in_memory("containers", self.name)),
            image.layers,
            str(networks.namespace_of(self.name)),
            command,
            image.environment | self.environment,
            image.workdir,
            image.user,
            image.binds | self.binds | {"/etc/hosts": str(networks.hosts_file_of(self.name))},
            {inside: str(made(on_disk("volumes", name))) for inside, name in volumes.items()},
            self.memory_limit,
        )


def wait_for(condition: Callable[[], bool], seconds: float, pause: float = 0.02) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
    return True
