"""Takes the place of the two base images, with this machine's programs."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from .system import Refusal, in_memory, made, run

JDK_VARIABLE = "JAVA_25_HOME"
JAVA_HOME = "/opt/java/openjdk"
ETC = {
    "passwd": "root:x:0:0:root:/root:/bin/bash\n",
    "group": "root:x:0:\n",
    "login.defs": "UID_MAX 60000\n",
    "hosts": "127.0.0.1 localhost\n",
    "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
}


@dataclass
class Image:
    layers: list[str]
    binds: dict[str, str]
    environment: dict[str, str]
    user: str = "0:0"
    workdir: str = "/"
    entrypoint: list[str] = field(default_factory=list)
    command: list[str] = field(default_factory=list)
    health_check: list[str] = field(default_factory=list)
    volumes: list[str] = field(default_factory=list)


def base_image(name: str) -> Image:
    java = {JAVA_HOME: os.environ[JDK_VARIABLE]}
    environment = {
        "JAVA_HOME": JAVA_HOME,
        "PATH": f"{JAVA_HOME}/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
        "LC_ALL": "C.UTF-8",
    }
    match name:
        case "maven:3.9-eclipse-temurin-25-noble":
            return Image(["/"], java, environment)
        case "eclipse-temurin:25-jre-noble":
            libraries = {str(path): str(path) for path in Path("/usr").glob("lib*")}
            return Image([str(bare_system())], java | libraries, environment)
    raise Refusal(f"nothing stands in for the image {name}")


def bare_system() -> Path:
    """A root with only the programs of Debian's required packages: as in the image, no curl."""
    root = in_memory("bare")
    if root.exists():
        return root
    for name in ("usr/bin", "usr/sbin", "usr/local/bin", "etc", "var/lib", "root", "tmp"):
        made(root / name)
    (root / "tmp").chmod(0o1777)
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / name).symlink_to(f"usr/{name}")
    for name, text in ETC.items():
        (root / "etc" / name).write_text(text)
    listing = run("dpkg-query", "--show", "--showformat=${Priority} ${binary:Package}\n")
    required = [line.split()[1] for line in listing.splitlines() if line.startswith("required ")]
    for file in map(Path, run("dpkg-query", "--listfiles", *required).splitlines()):
        if file.parent.name in ("bin", "sbin") and file.is_file():
            shutil.copy(file, root / "usr" / file.parent.name)
    return root
