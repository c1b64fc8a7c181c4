"""Builds the stages of a Dockerfile: it really copies the files, and really runs the commands."""

import json
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from string import Template

from .bases import Image, base_image
from .dockerfile import Instruction, context_files, stages
from .jail import Jail
from .system import Refusal, in_memory, made

FLAGS = {
    "COPY": {"from", "chmod"},
    "RUN": {"mount"},
    "HEALTHCHECK": {"interval", "timeout", "start-period", "retries"},
}


def load(name: str) -> Image:
    return Image(**json.loads(in_memory("images", name).read_text()))


def save(image: Image, name: str) -> None:
    (made(in_memory("images")) / name).write_text(json.dumps(asdict(image)))


class Build:
    """Each stage is one layer, and is built only once on a host."""

    def __init__(self, context: Path, dockerfile: Path) -> None:
        self.context = context
        self.stages = stages(dockerfile)

    def stage(self, name: str) -> Image:
        if in_memory("images", name).exists():
            return load(name)
        base = self.stages[name].base
        image = self.stage(base) if base in self.stages else base_image(base)
        layer = made(in_memory("stages", name, "upper"))
        for instruction in self.stages[name].instructions:
            self.apply(instruction, image, layer)
        image.layers.insert(0, str(layer))
        save(image, name)
        return image

    def apply(self, instruction: Instruction, image: Image, layer: Path) -> None:
        keyword, text = instruction.keyword, instruction.text
        if unknown := instruction.flags.keys() - FLAGS.get(keyword, set()):
            raise Refusal(f"{keyword} does not support {unknown}")
        match keyword:
            case "COPY":
                self.copy(instruction, image, layer)
            case "RUN":
                self.run(instruction, image, layer)
            case "ENV":
                name, value = text.split("=", 1)
                image.environment[name] = Template(value).substitute(image.environment)
            case "WORKDIR":
                image.workdir = text
                made(Path(f"{layer}{text}"))
            case "USER":
                image.user = text
            case "VOLUME":
                image.volumes += json.loads(text)
            case "ENTRYPOINT":
                image.entrypoint = json.loads(text)
            case "CMD":
                image.command = json.loads(text)
            case "HEALTHCHECK":
                image.health_check = json.loads(text.removeprefix("CMD"))
            case "ARG" if text in ("BUILDPLATFORM", "TARGETPLATFORM"):
                image.environment[text] = "native"
            case "EXPOSE":
                pass  # It only documents, in Docker too.
            case _:
                raise Refusal(f"the instruction {keyword} is not supported")

    def copy(self, instruction: Instruction, image: Image, layer: Path) -> None:
        *sources, destination = instruction.text.split()
        folder = Path(f"{layer}{Path(image.workdir, destination)}")
        if "from" in instruction.flags:
            origin = Path(self.stage(instruction.flags["from"]).layers[0])
            files = [path.relative_to(origin) for path in origin.rglob("*") if path.is_file()]
        else:
            origin, files = self.context, context_files(self.context)
        for source in (Path(name.lstrip("/")) for name in sources):
            chosen = [file for file in files if file.is_relative_to(source)]
            if not chosen:
                raise Refusal(f"COPY finds no {source}")
            if chosen == [source] and not destination.endswith("/"):
                raise Refusal("COPY of a file needs a destination that ends in /")
            for file in chosen:
                copy = folder / (file.name if file == source else file.relative_to(source))
                shutil.copy2(origin / file, made(copy.parent))
                if "chmod" in instruction.flags:
                    copy.chmod(int(instruction.flags["chmod"], 8))

    def run(self, instruction: Instruction, image: Image, layer: Path) -> None:
        binds = dict(image.binds)
        if mount := instruction.flags.get("mount"):
            if not mount.startswith("type=cache,target=/root/.m2,"):
                raise Refusal(f"the mount {mount} is not supported")
            binds["/root/.m2"] = str(made(Path.home() / ".m2"))
        # Only Maven may download. All else runs on the host's own network.
        network = str(in_memory("uplink" if mount else "host"))
        command = ["/bin/sh", "-c", instruction.text]
        jail = Jail(
            str(layer.parent),
            image.layers,
            network,
            command,
            image.environment,
            image.workdir,
            image.user,
            binds,
        )
        subprocess.run(jail.words(), check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)
