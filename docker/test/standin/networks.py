"""A network is a bridge. Its names are kept in the hosts file of each container on it."""

import json
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

from .system import Refusal, in_memory, made, run


@dataclass
class Network:
    name: str
    number: int
    internal: bool
    hosts: dict[str, int] = field(default_factory=dict)
    """The last byte of each running container's address."""
    aliases: dict[str, list[str]] = field(default_factory=dict)

    @property
    def interface(self) -> str:
        """The name of the bridge, and of each container's link to it."""
        return f"net{self.number}"

    def address(self, host: int) -> str:
        return f"172.30.{self.number}.{host}"

    def hardware(self, host: int) -> str:
        """It follows from the IP address, so that no neighbour is left with a stale one."""
        return f"02:42:00:00:{self.number:02x}:{host:02x}"

    def save(self) -> None:
        (made(in_memory("networks")) / self.name).write_text(json.dumps(asdict(self)))


def every_network() -> dict[str, Network]:
    files = made(in_memory("networks")).iterdir()
    return {file.name: Network(**json.loads(file.read_text())) for file in files}


def create(name: str, internal: bool) -> None:
    networks = every_network()
    if name not in networks:
        network = Network(name, len(networks), internal)
        hardware = network.hardware(1)
        run(
            "ip",
            "link",
            "add",
            "name",
            network.interface,
            "address",
            hardware,
            "up",
            "type",
            "bridge",
        )
        run("ip", "address", "add", f"{network.address(1)}/24", "dev", network.interface)
        network.save()


def namespace_of(container: str) -> Path:
    return in_memory("containers", container, "net")


def hosts_file_of(container: str) -> Path:
    return in_memory("containers", container, "hosts")


def connect(name: str, container: str, aliases: list[str]) -> None:
    """As in Docker, the container gets the lowest address that is free."""
    network = every_network()[name]
    if container in network.hosts:
        raise Refusal(f"{container} is on {name} already")
    host = next(host for host in count(2) if host not in network.hosts.values())
    inner, outer = network.interface, f"{network.interface}h{host}"
    hardware = network.hardware(host)
    peer = ["peer", "name", inner, "address", hardware, "netns", str(namespace_of(container))]
    run(
        "ip", "link", "add", "name", outer, "up", "master", network.interface, "type", "veth", *peer
    )
    ip_inside(container, "address", "add", f"{network.address(host)}/24", "dev", inner)
    ip_inside(container, "link", "set", inner, "up")
    if not network.internal:
        # The host forwards nothing, so what is sent to another network is lost in silence.
        ip_inside(container, "route", "add", "default", "via", network.address(1))
    network.hosts[container] = host
    network.aliases[container] = [container, *aliases]
    network.save()
    write_hosts_files(container)


def disconnect(name: str, container: str) -> None:
    network = every_network()[name]
    if container not in network.hosts:
        raise Refusal(f"{container} is not on {name}")
    run("ip", "link", "delete", f"{network.interface}h{network.hosts.pop(container)}")
    network.save()
    write_hosts_files(container)


def public_address(container: str) -> str:
    """Where the published ports lead, which is never an internal network."""
    return next(
        network.address(network.hosts[container])
        for network in every_network().values()
        if container in network.hosts and not network.internal
    )


def ip_inside(container: str, *words: str) -> None:
    run("nsenter", f"--net={namespace_of(container)}", "ip", *words)


def write_hosts_files(changed: str) -> None:
    networks = every_network().values()
    for container in {changed, *(name for network in networks for name in network.hosts)}:
        lines = [
            f"{network.address(host)} {' '.join(network.aliases[neighbour])}\n"
            for network in networks
            if container in network.hosts
            for neighbour, host in network.hosts.items()
        ]
        hosts_file_of(container).write_text("".join(["127.0.0.1 localhost\n", *lines]))
