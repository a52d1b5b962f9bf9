"""The bundle's files: each is listed with its digest, and there is no other."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
MANIFEST, SEAL = "manifest.json", "manifest.sha256"
MAX_BUNDLE_BYTES = 1_000_000_000
REQUIRED = (
    *("README.md", "answers.jsonl", "checklist.json", "configurations.jsonl", "controls.jsonl"),
    *("leaderboard.json", "observations.jsonl", "openings.jsonl", "platform.jsonl"),
    *("pooled.jsonl", "problems.jsonl", "recompute.py", "registry.jsonl"),
)
# Release 0.1.0 kept none.
CHAIN = "revisions.jsonl"

Record = dict[str, Any]


class Unreadable(Exception):
    """Nothing more can be checked."""


def sha256(data: str | bytes) -> str:
    raw = data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data
    return hashlib.sha256(raw).hexdigest()


def canonical_json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def read_folder(folder: Path) -> dict[str, bytes]:
    """Only plain files at the top are opened, so no name in a manifest can lead outside."""
    found = sorted(os.scandir(folder), key=lambda each: each.name)
    for each in found:
        if not each.is_file(follow_symlinks=False):
            raise Unreadable(f"{each.name}: it is a link or a folder, and a bundle has neither")
    if sum(each.stat().st_size for each in found) > MAX_BUNDLE_BYTES:
        raise Unreadable(f"{folder}: it has over {MAX_BUNDLE_BYTES:,} bytes")
    return {each.name: Path(each.path).read_bytes() for each in found}


def parsed(files: dict[str, bytes], name: str) -> Any:
    try:
        if name.endswith(".jsonl"):
            return [json.loads(line) for line in files[name].splitlines()]
        return json.loads(files[name])
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{name}: it is not valid JSON ({error})") from None


def file_faults(files: dict[str, bytes]) -> Iterator[str]:
    for name in {MANIFEST, SEAL} - files.keys():
        raise Unreadable(f"{name}: it is missing")
    if files[SEAL] != f"{sha256(files[MANIFEST])}  {MANIFEST}\n".encode():
        raise Unreadable(f"{MANIFEST}: its digest is not the one in {SEAL}")
    manifest = parsed(files, MANIFEST)
    if manifest["format_version"] != FORMAT_VERSION:
        version = f"format version {manifest['format_version']}, and this reads {FORMAT_VERSION}"
        raise Unreadable(f"{MANIFEST}: it has {version}")
    for name, expected in manifest["files"].items():
        if not re.fullmatch(r"\w[\w.-]*", name):
            yield f"{MANIFEST}: the path {name!r} is not a name inside the folder"
        elif name not in files:
            yield f"{name}: it is missing"
        elif sha256(files[name]) != expected:
            yield f"{name}: its digest is not the one in {MANIFEST}"
        elif name not in (*REQUIRED, CHAIN):
            yield f"{name}: a bundle has no such file"
    for name in sorted({*files, *REQUIRED} - {MANIFEST, SEAL, *manifest["files"]}):
        yield f"{name}: it is not in {MANIFEST}"
