"""The sample files that lm-evaluation-harness writes with --log_samples."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bench_pipeline.errors import InputError
from bench_pipeline.files import cells, parse_json, read_text
from bench_pipeline.importers.rows import ResultRow, chosen_metric
from bench_pipeline.importers.tables import Records

_FILE_NAME = re.compile(r"samples_(?P<task>.+)_(?P<run>\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl")


def is_sample(record: Mapping[str, Any]) -> bool:
    return {"doc_id", "resps"} <= record.keys()


def sample_rows(path: Path, records: Records, metric: str | None) -> Iterator[ResultRow]:
    named = _FILE_NAME.match(path.name)
    task = named["task"] if named else "task"
    model = _model(path, named["run"]) if named else path.name.partition(".jsonl")[0]
    scored = [(line, record["doc_id"], _scores(record)) for line, record in records]
    name = chosen_metric(path, [*dict.fromkeys(n for *_, each in scored for n in each)], metric)
    seen = set()
    for line, doc_id, scores in scored:
        if name not in scores:  # each filter has lines of its own
            continue
        if doc_id in seen:
            fault = f"doc_id {doc_id} is here twice, as when it is logged once for each filter."
            fix = "Keep one filter's lines, or log it with a release of lm-eval that names them."
            raise InputError.at(path, line, f"{fault} {fix}")
        seen.add(doc_id)
        try:
            credit = cells.fraction(cells.text_of(scores[name]))
        except ValueError:
            fix = "Choose one from 0 to 1 with --metric."
            raise InputError.at(path, line, f"{name} is not a pass rate. {fix}") from None
        yield ResultRow(path, line, model, f"{task}/{doc_id}", credit, False, {}, {"task": task})


def _scores(record: Mapping[str, Any]) -> dict[str, Any]:
    # Older releases list no `metrics`, and the scores are then the only numbers but one.
    names = record.get("metrics") or [
        name for name, each in record.items() if isinstance(each, int | float) and name != "doc_id"
    ]
    return {f"{name},{record.get('filter', 'none')}": record[name] for name in names}


def _model(path: Path, run: str) -> str:
    """Samples do not name their model. The run's summary does, and else their folder."""
    for summary in path.parent.glob(f"*_{run}.json"):
        if name := parse_json(read_text(summary), summary).get("model_name"):
            return str(name)
    return path.resolve().parent.name
