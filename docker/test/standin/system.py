"""What every part needs: the folders, a lock, and running a program."""

import fcntl
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FOLDER_VARIABLE = "STANDIN_FOLDER"


class Refusal(Exception):
    """Something that the stand-in cannot do, or that Docker would refuse too."""


def on_disk(*names: str) -> Path:
    """A path for data, whose syncs should take as long as real ones."""
    return Path(os.environ[FOLDER_VARIABLE], *names)


def in_memory(*names: str) -> Path:
    """A path for all else. It is on a tmpfs, because an overlay's layers may not nest."""
    return on_disk("memory", *names)


def made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@contextmanager
def locked() -> Iterator[None]:
    """Makes commands take turns: the chaos kit runs several at once."""
    with in_memory("lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
