"""Reads a Dockerfile, and the .dockerignore that says which files its build gets."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from .system import Refusal


@dataclass(frozen=True)
class Instruction:
    keyword: str
    flags: dict[str, str]
    text: str


@dataclass(frozen=True)
class Stage:
    base: str
    instructions: list[Instruction]


def stages(dockerfile: Path) -> dict[str, Stage]:
    """The stages by their names, in order."""
    lines = [line.strip() for line in dockerfile.read_text().splitlines()]
    text = "\n".join(line for line in lines if line and not line.startswith("#"))
    found: dict[str, Stage] = {}
    instructions: list[Instruction] = []
    for line in text.replace("\\\n", "").splitlines():
        keyword, rest = line.split(maxsplit=1)
        flags = {}
        while flag := re.match(r"--([\w-]+)=(\S+)\s+", rest):
            flags[flag[1]] = flag[2]
            rest = rest[flag.end() :]
        if keyword == "FROM":
            base, _, name = rest.split()
            instructions = []
            found[name] = Stage(base, instructions)
        else:
            instructions.append(Instruction(keyword, flags, rest))
    return found


def context_files(context: Path) -> list[Path]:
    """The relative paths that a build gets. The last pattern to fit a file or its folder wins."""
    lines = [line.strip() for line in (context / ".dockerignore").read_text().splitlines()]
    patterns = [line for line in lines if line and not line.startswith("#")]
    if any("**" in pattern for pattern in patterns):
        raise Refusal("** in .dockerignore is not supported")

    def is_kept(file: Path) -> bool:
        for pattern in reversed(patterns):
            parts = pattern.removeprefix("!").split("/")
            if len(parts) <= len(file.parts) and all(map(fnmatchcase, file.parts, parts)):
                return pattern.startswith("!")
        return True

    files = (path.relative_to(context) for path in context.rglob("*") if path.is_file())
    return list(filter(is_kept, files))
