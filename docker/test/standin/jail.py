"""Runs a command as process 1 of new namespaces, on an overlay of layers as its root."""

import json
import os
import signal
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .system import made, run

LIMIT_FILES = {"memory": "memory/{}/memory.limit_in_bytes", "": "{}/memory.max"}


@dataclass
class Jail:
    folder: str
    """Gets the files `pid` and `upper/`, which holds what the command has written."""
    layers: list[str]
    """The top one first."""
    network: str
    command: list[str]
    environment: dict[str, str]
    workdir: str
    user: str
    binds: dict[str, str] = field(default_factory=dict)
    """The host's path for each path inside."""
    volumes: dict[str, str] = field(default_factory=dict)
    """Like binds, but an empty one first gets the files and the owner of what it covers."""
    memory_limit: int | None = None

    def words(self) -> list[str]:
        """The command line that runs it."""
        namespaces = ["--mount", "--pid", "--fork", "--kill-child"]
        enter = [sys.executable, "-B", "-m", __name__, json.dumps(asdict(self))]
        return ["nsenter", f"--net={self.network}", "unshare", *namespaces, *enter]


def enter(jail: Jail) -> None:
    folder = Path(jail.folder)
    root, upper, work = (made(folder / name) for name in ("root", "upper", "work"))
    layers = f"lowerdir={':'.join(jail.layers)},upperdir={upper},workdir={work}"
    run("mount", "-t", "overlay", "-o", layers, "overlay", root)
    for inside, volume in jail.volumes.items():
        if not any(Path(volume).iterdir()):
            run("cp", "-a", f"{root}{inside}/.", volume)
    for inside, source in {"/dev": "/dev", "/sys": "/sys", **jail.binds, **jail.volumes}.items():
        target = Path(f"{root}{inside}")
        run("mount", "--rbind", source, made(target) if Path(source).is_dir() else target)
    if jail.memory_limit:
        show_limit(jail.memory_limit, folder, root)
    run("mount", "-t", "proc", "proc", made(root / "proc"))
    # This /proc is still the host's, so it gives the id by which the host knows this process.
    (folder / "pid").write_text(os.readlink("/proc/self"))
    os.chroot(root)
    os.chdir(jail.workdir)
    user, group = map(int, jail.user.split(":"))
    os.setgroups([])
    os.setgid(group)
    os.setuid(user)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvpe(jail.command[0], jail.command, jail.environment)


def show_limit(limit: int, folder: Path, root: Path) -> None:
    """Covers the file where the JVM reads its limit. No cgroup is changed, so none is enforced."""
    cover = folder / "limit"
    cover.write_text(f"{limit}\n")
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controller, group = line.split(":", 2)
        if controller in LIMIT_FILES:
            file = root / "sys/fs/cgroup" / LIMIT_FILES[controller].format(f".{group}")
            if file.exists():
                run("mount", "--bind", cover, file)


if __name__ == "__main__":
    enter(Jail(**json.loads(sys.argv[1])))
