"""The command line. Each case is a command exactly as the scenario or cluster.conf writes it."""

import argparse
import shutil
import signal
import subprocess
import sys
import uuid

from . import networks
from .compose import Project
from .containers import Container
from .system import Refusal, in_memory, locked, on_disk


def compose(words: list[str]) -> int:
    project = Project()
    match words:
        case ["up", "--build", "--wait"]:
            containers = [project.container(service) for service in project.default_services()]
            for container in containers:
                container.start()
            for container in containers:
                container.await_health()
        case ["down"] | ["down", "--volumes"]:
            for container in map(project.container, project.default_services()):
                remove(container, signal.SIGTERM)
                for volume in container.volumes.values() if "--volumes" in words else []:
                    shutil.rmtree(on_disk("volumes", volume), ignore_errors=True)
        case ["run", "--build", "--rm", "-T", *rest]:
            return run_service(project, rest)
        case ["exec", "-T", service, *command]:
            return project.container(service).execute(command)
        case ["start", service]:
            project.container(service).start()
        case ["stop", service]:
            project.container(service).stop()
        case ["kill", service]:
            project.container(service).stop(signal.SIGKILL)
        case ["pause", service]:
            project.container(service).send(signal.SIGSTOP)
        case ["unpause", service]:
            project.container(service).send(signal.SIGCONT)
        case ["ps", "--quiet", service]:
            container = project.container(service)
            print(container.name if container.is_running() else "")
        case ["logs", "--no-color", "--no-log-prefix", service]:
            print(project.container(service).file("log").read_text(), end="")
        case _:
            raise Refusal(f"compose {words} is not supported")
    return 0


def run_service(project: Project, words: list[str]) -> int:
    parser = argparse.ArgumentParser("docker compose run")
    parser.add_argument("--volume", action="append", default=[])
    parser.add_argument("service")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args(words)
    container = project.create(options.service, uuid.uuid4().hex)
    container.command = options.command
    container.binds |= binds(options.volume)
    return container.run_once()


def run_image(words: list[str]) -> int:
    parser = argparse.ArgumentParser("docker run")
    for flag in ("--rm", "--interactive", "--detach"):
        parser.add_argument(flag, action="store_true")
    for flag in ("--env", "--publish", "--volume"):
        parser.add_argument(flag, action="append", default=[])
    parser.add_argument("--name", default=uuid.uuid4().hex)
    parser.add_argument("--network", default="bridge")
    parser.add_argument("--entrypoint")
    parser.add_argument("image")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args(words)
    with locked():
        networks.create("bridge", internal=False)
    container = Container(options.name, options.image, options.command, options.entrypoint)
    container.environment = dict(variable.split("=", 1) for variable in options.env)
    container.aliases = {options.network: []}
    container.ports = options.publish
    container.binds = binds(options.volume)
    if not options.detach:
        return container.run_once()
    container.start()
    return 0


def binds(volumes: list[str]) -> dict[str, str]:
    return {inside: source for source, inside in (volume.split(":") for volume in volumes)}


def remove(container: Container, first: signal.Signals) -> None:
    container.stop(first)
    shutil.rmtree(in_memory("containers", container.name))


def join(network: str, container: Container, aliases: list[str]) -> None:
    with locked():
        networks.connect(network, container.name, aliases)
    container.aliases[network] = aliases
    container.save()


def docker(words: list[str]) -> int:
    match words:
        case ["compose", *rest]:
            return compose(rest)
        case ["run", *rest]:
            return run_image(rest)
        case ["exec", name, *command]:
            return Container.named(name).execute(command)
        case ["logs", name]:
            print(Container.named(name).file("log").read_text(), end="")
        case ["wait", name]:
            print(Container.named(name).file("status").read_text(), end="")
        case ["rm", "--force", "--volumes", name]:
            remove(Container.named(name), signal.SIGKILL)
        case ["network", "connect", network, name]:
            join(network, Container.named(name), [])
        case ["network", "connect", "--alias", alias, network, name]:
            join(network, Container.named(name), [alias])
        case ["network", "disconnect", network, name]:
            container = Container.named(name)
            with locked():
                networks.disconnect(network, name)
            del container.aliases[network]
            container.save()
        case _:
            raise Refusal(f"{words} is not supported")
    return 0


try:
    sys.exit(docker(sys.argv[1:]))
except Refusal as refusal:
    sys.exit(f"docker stand-in: {refusal}")
except subprocess.CalledProcessError as failure:
    sys.exit(f"docker stand-in: {failure.cmd[0]} exited with status {failure.returncode}")
