"""A host of its own for the stand-in, so that no mount, interface or process outlives it."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .system import FOLDER_VARIABLE

# Process 1 of the host. It keeps a way to the real network for builds, reaps orphans, and ends when
# its input does, even if the test was killed. The kernel then ends all that is left.
INIT = """
set -e
mount -t tmpfs -o mode=755 tmpfs "$1"
touch "$1/uplink" "$1/host"
mount --bind /proc/self/ns/net "$1/uplink"
unshare --net="$1/host" sh -c 'ip link set lo up && echo 0 >/proc/sys/net/ipv4/ip_forward'
echo ready
cat
exit
"""


@contextmanager
def machine(workdir: Path) -> Iterator[list[str]]:
    """Yields the words that run a command on a new host, where `docker` is the stand-in."""
    with tempfile.TemporaryDirectory(prefix="flotilla-standin-") as name:
        folder = Path(name)
        (folder / "memory").mkdir()
        (folder / "bin").mkdir()
        docker = folder / "bin/docker"
        python = shlex.join([sys.executable, "-B", "-m", __package__])
        package_root = shlex.quote(str(Path(__file__).parents[1]))
        docker.write_text(f'#!/bin/sh\nPYTHONPATH={package_root} exec {python} "$@"\n')
        docker.chmod(0o755)
        unshare = ["unshare", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
        with subprocess.Popen(
            [*unshare, "bash", "-c", INIT, "init", folder / "memory"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as init:
            if init.stdout is None or init.stdout.readline() != "ready\n":
                raise OSError("Cannot make the namespaces of a host.")
            own = f"/proc/{init.pid}"
            yield [
                "nsenter",
                f"--mount={own}/ns/mnt",
                f"--pid={own}/ns/pid_for_children",
                f"--net={own}/root{folder}/memory/host",
                "env",
                f"--chdir={workdir}",
                f"PATH={docker.parent}:{os.environ['PATH']}",
                f"{FOLDER_VARIABLE}={folder}",
            ]
