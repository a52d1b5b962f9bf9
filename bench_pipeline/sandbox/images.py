"""Docker images: built from the host's toolchain with no registry, or pulled by name."""

import hashlib
import io
import json
import platform
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

import docker
from docker.errors import ImageNotFound
from docker.models.images import Image

from bench_pipeline.digests import digest
from bench_pipeline.sandbox.packages import COMPILE, INSIDE, Packages
from bench_pipeline.sandbox.toolchain import RootFiles, Toolchain, inside

REPOSITORY = "bench-pipeline-sandbox"
PYTHON_LABEL = "bench-pipeline.python"
VERSION_LABEL = "bench-pipeline.toolchain-version"
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def named_image(client: docker.DockerClient, name: str) -> Image:
    try:
        return client.images.get(name)
    except ImageNotFound:
        return client.images.pull(name)


def host_image(client: docker.DockerClient, toolchain: Toolchain) -> Image:
    """The image of this toolchain. It is tagged by content, and built the first time."""
    root = RootFiles.of(toolchain)
    variables = toolchain.variables() | {"LD_LIBRARY_PATH": root.library_path}
    settings = {
        "Env": [f"{name}={value}" for name, value in variables.items()],
        "Labels": {
            PYTHON_LABEL: inside(toolchain.python.resolve()),
            VERSION_LABEL: toolchain.version,
        },
    }
    tag = f"{REPOSITORY}:{digest([root.content_digest, settings])[:16]}"
    try:
        return client.images.get(tag)
    except ImageNotFound:
        with tempfile.TemporaryFile() as layer, tempfile.TemporaryFile() as archive:
            _write_layer(root, layer)
            _write_archive(layer, settings, tag, archive)
            archive.seek(0)
            client.images.load(archive)
        return client.images.get(tag)


def with_packages(
    client: docker.DockerClient, base: str, python: str, packages: Packages, labels: dict[str, str]
) -> str:
    """The id of an image that adds them. A mount would not reach a daemon on another machine."""
    tag = digest([base, packages.digest])[:16]
    with suppress(ImageNotFound):
        return str(client.images.get(f"{REPOSITORY}:{tag}").id)
    container = client.containers.create(
        base, entrypoint=[python, *COMPILE, INSIDE], user="0:0", network_mode="none", labels=labels
    )
    try:
        with tempfile.TemporaryFile() as layer:
            with tarfile.open(fileobj=layer, mode="w") as tar:
                tar.add(packages.folder, INSIDE, filter=_owned_by_root)
            layer.seek(0)
            container.put_archive("/", layer)
        if not any(packages.folder.rglob("*.pyc")):  # no interpreter of this host's suits them
            container.start()
            container.wait()
        return str(container.commit(REPOSITORY, tag).id)
    finally:
        container.remove(force=True)


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    return member


def _write_layer(root: RootFiles, layer: IO[bytes]) -> None:
    paths = [path for path in root.walk() if ".opt-" not in path.name]
    folders = {parent for path in (*paths, *root.links) for parent in Path(inside(path)).parents}
    with tarfile.open(fileobj=layer, mode="w") as tar:
        for folder in sorted({*folders, Path("/tmp")} - {Path("/")}):
            tar.addfile(_member(str(folder), tarfile.DIRTYPE))
        for link, target in sorted(root.links.items()):
            tar.addfile(_member(inside(link), tarfile.SYMTYPE, inside(target)))
        for path in paths:
            if path.is_symlink():
                tar.addfile(_member(inside(path), tarfile.SYMTYPE, inside(path.readlink())))
                continue
            member = _member(inside(path), tarfile.REGTYPE)
            # Python trusts its bytecode only while the source keeps its time.
            member.size, member.mtime = path.stat().st_size, int(path.stat().st_mtime)
            with path.open("rb") as file:
                tar.addfile(member, file)


def _member(name: str, kind: bytes, target: str = "") -> tarfile.TarInfo:
    member = tarfile.TarInfo(name.lstrip("/"))
    member.type, member.mode, member.linkname = kind, 0o755, target
    return member


def _write_archive(layer: IO[bytes], settings: object, tag: str, archive: IO[bytes]) -> None:
    """The layout of `docker save`. Unlike an import it adds no time, so ids are repeatable."""
    layer.seek(0)
    layer_digest = hashlib.file_digest(layer, "sha256").hexdigest()  # type: ignore[call-overload]
    config = {
        "architecture": ARCHITECTURES.get(platform.machine(), platform.machine()),
        "os": "linux",
        "config": settings,
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{layer_digest}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [tag], "Layers": ["layer.tar"]}]
    files = {
        "layer.tar": layer,
        "config.json": io.BytesIO(json.dumps(config).encode()),
        "manifest.json": io.BytesIO(json.dumps(manifest).encode()),
    }
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, file in files.items():
            member = _member(name, tarfile.REGTYPE)
            member.size = file.seek(0, io.SEEK_END)
            file.seek(0)
            tar.addfile(member, file)
