"""Files of JSON lines that are only ever added to, and that a kill may cut short."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

from bench_pipeline.files.loose_json import parsed


def append(path: Path, record: Mapping[str, object], must_survive: bool = True) -> None:
    """Anything written survives a kill. With `must_survive` it survives a power cut too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        line = json.dumps(record, default=str).encode() + b"\n"
        file.write(line if _ends_a_line(file) else b"\n" + line)
        file.flush()
        if must_survive:
            os.fsync(file.fileno())


def read(path: Path, offset: int = 0) -> tuple[list[dict[str, Any]], int]:
    """The whole records from `offset` on, and where to go on from."""
    try:
        with path.open("rb") as file:
            file.seek(offset)
            data = file.read()
    except FileNotFoundError:
        return [], offset
    records = (parsed(line.decode(errors="replace")) for line in data.split(b"\n")[:-1])
    return [each for each in records if isinstance(each, dict)], offset + data.rfind(b"\n") + 1


def _ends_a_line(file: BinaryIO) -> bool:
    size = file.seek(0, os.SEEK_END)
    return not size or os.pread(file.fileno(), 1, size - 1) == b"\n"
