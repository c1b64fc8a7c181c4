"""Turns a compose file, as the real Compose reads it, into images, networks and containers."""

import json
from pathlib import Path
from typing import Any

from . import images, networks
from .containers import Container
from .system import Refusal, in_memory, run

IGNORED_KEYS = {"restart", "security_opt"}
SERVICE_KEYS = set(
    "build environment mem_limit networks ports profiles stop_grace_period volumes".split()
)


class Project:
    """The one in the working folder."""

    def __init__(self) -> None:
        config = ["docker-compose", "--profile", "*", "config", "--format", "json"]
        self.model: dict[str, Any] = json.loads(run(*config))

    def default_services(self) -> list[str]:
        return [name for name, it in self.model["services"].items() if "profiles" not in it]

    def image_name(self, service: str) -> str:
        return f"{self.model['name']}-{service}"

    def container(self, service: str) -> Container:
        """The service's own container, which is made if there is none."""
        name = f"{self.image_name(service)}-1"
        exists = in_memory("containers", name, "spec").exists()
        return Container.named(name) if exists else self.create(service, name)

    def create(self, service: str, name: str) -> Container:
        spec = {key: it for key, it in self.model["services"][service].items() if it is not None}
        if unknown := spec.keys() - SERVICE_KEYS - IGNORED_KEYS:
            raise Refusal(f"the keys {unknown} of {service} are not supported")
        context = Path(spec["build"]["context"])
        build = images.Build(context, context / spec["build"]["dockerfile"])
        images.save(build.stage(spec["build"]["target"]), self.image_name(service))

        container = Container(name, self.image_name(service))
        container.environment = spec.get("environment", {})
        container.memory_limit = int(spec.get("mem_limit", 0))
        container.grace_seconds = int(spec.get("stop_grace_period", "10s").removesuffix("s"))
        for port in spec.get("ports", []):
            address = port.get("host_ip", "0.0.0.0")
            container.ports.append(f"{address}:{port['published']}:{port['target']}")
        for key, membership in spec["networks"].items():
            network = self.model["networks"][key]
            networks.create(network["name"], network.get("internal", False))
            container.aliases[network["name"]] = [service, *(membership or {}).get("aliases", [])]
        for mount in spec.get("volumes", []):
            if mount["type"] == "bind":
                container.binds[mount["target"]] = mount["source"]
            else:
                container.volumes[mount["target"]] = self.model["volumes"][mount["source"]]["name"]
        container.save()
        return container
