"""A native problem's cases.jsonl and rules.py, as `fill` and `harden` use them."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bench_pipeline.authoring.calling import Caller, Input
from bench_pipeline.authoring.guest.call_each import VALUE
from bench_pipeline.corpus.formats.native import RULES_FILE
from bench_pipeline.corpus.problems import Case
from bench_pipeline.files import read_records, read_text
from bench_pipeline.files.atomic import replacing

_AS_BOOLEAN = "\n\ndef _is_allowed(*args):\n    return bool(allows(*args))\n"


def read_rules(folder: Path) -> str | None:
    return read_text(folder / RULES_FILE) if os.path.lexists(folder / RULES_FILE) else None


def objections(python: Caller, rules: str, inputs: Sequence[Input]) -> list[str | None]:
    """For each input, why the rules refuse it, if they do. Rules that raise have said no."""
    known = {f"{VALUE}true": None, f"{VALUE}false": "`allows` returned false"}
    results = python.of_script(rules + _AS_BOOLEAN, "_is_allowed", inputs)
    return [known.get(each, each[1:] or "`allows` did not finish") for each in results]


def record_of(case: Case, is_stdio: bool) -> dict[str, Any]:
    if is_stdio:
        return {"stdin": case.args[0], "stdout": case.expected}
    return {"args": case.args, "expected": case.expected}


def edit_cases(
    path: Path, changed: Mapping[int, dict[str, Any]], added: Sequence[dict[str, Any]] = ()
) -> None:
    """`changed` is by position among the records. Other lines stay as their author wrote them."""
    records, text = [*read_records(path)], read_text(path)
    if text.lstrip().startswith("["):  # one array, whose records need not have a line each
        lines = [_line(changed.get(n, record)) for n, (_, record) in enumerate(records)]
    else:
        lines = text.rstrip().split("\n")
        for position, record in changed.items():
            lines[records[position][0] - 1] = _line(record)
    with replacing(path.resolve()) as draft:
        draft.write_text("\n".join([*lines, *map(_line, added)]) + "\n", encoding="utf-8")
        draft.chmod(path.stat().st_mode)


def _line(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False)
