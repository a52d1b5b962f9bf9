"""Auditing a bundle with our own copy of its checks.

No other module may import `recompute`, or the pipeline would be checked against itself.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench_pipeline import recompute
from bench_pipeline.bundles.bundle import MANIFEST, SEAL, Bundle
from bench_pipeline.bundles.rows import OfSample, SampleKey
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.recompute import main
from bench_pipeline.recompute.folder import Unreadable, read_folder
from bench_pipeline.tables.schema import Row

# What a bundle carries of the audit: what it cannot show, and the script.
LIMITS = main.LIMITS
script = recompute.script

# A private bundle differs from its public one in these and its README alone.
_DISCLOSING = ("problems.jsonl", "controls.jsonl", "answers.jsonl")


class WrongAnswer(OfSample):
    outcome: str | None
    confidence: float | None


class Audit(Row):
    """It tells nothing of a bundle that fails its own checks, but how it fails."""

    passed: bool
    failures: list[str]
    digest: str | None
    is_draft: bool | None
    notes: list[str]
    n_figures: int
    n_replayed: int | None
    errors: list[WrongAnswer]


def read_bundle(folder: Path) -> Bundle:
    """Nothing in it is to be trusted until it is found to have no faults."""
    if not folder.is_dir() or not any((folder / name).exists() for name in (MANIFEST, SEAL)):
        fix = "Name a folder that `bench-pipeline bundle` wrote."
        raise InputError(f"{folder} is not a bundle. {fix}")
    try:
        return Bundle(read_folder(folder))
    except Unreadable as error:
        raise BenchError(f"{error}.") from None


def faults_of(bundle: Bundle) -> list[str]:
    return main.recomputed(bundle.files)[0]


def audited_bundle(folder: Path) -> Bundle:
    if faults := faults_of(bundle := read_bundle(folder)):
        raise BenchError(f"{folder} fails its audit: {faults[0]}.")
    return bundle


def require_sound(bundle: Bundle) -> Bundle:
    """For a bundle that was just made."""
    if faults := faults_of(bundle):
        day = bundle.manifest.run_date
        raise BenchError(
            f"the figures of {day} do not follow from its rows, as happens when only part of a "
            f"night was run again. Fix it with `bench-pipeline run --date {day}`.\n"
            f"  {faults[0]}"
        )
    return bundle


def audit_of(bundle: Bundle, private: Bundle | None = None) -> Audit:
    own, n_figures = main.recomputed(bundle.files)
    failures = own or [*(_pairing_faults(bundle, private) if private else ())]
    return Audit(
        passed=not failures,
        failures=failures,
        digest=None if own else bundle.digest,
        is_draft=None if own else bundle.manifest.is_draft,
        notes=[] if own else main.notes_on(bundle.files),
        n_figures=n_figures,
        n_replayed=None,
        errors=[
            WrongAnswer(**row.key._asdict(), outcome=row.outcome, confidence=row.confidence)
            for row in ([] if own else bundle.observations)
            if row.passed is False
        ],
    )


def _pairing_faults(public: Bundle, private: Bundle) -> Iterator[str]:
    if faults := faults_of(private):
        yield from (f"the private bundle's {fault}" for fault in faults)
    elif public.manifest.private_digest != private.digest:
        yield "manifest.json: it names a different private bundle"
    else:
        for name in sorted(public.manifest.files.keys() - {"README.md", *_DISCLOSING}):
            if public.files[name] != private.files[name]:
                yield f"{name}: it differs in the private bundle"
        for name in _DISCLOSING:
            if not _is_part(public.json(name), private.json(name)):
                yield f"{name}: the private bundle has other rows"


def _is_part(public: Any, private: Any) -> bool:
    """On the JSON as it came, so that a key which we do not know is compared too."""
    whole = {tuple(map(line.get, SampleKey._fields)): line for line in private}
    return all(
        value in (None, whole.get(tuple(map(line.get, SampleKey._fields)), {}).get(name))
        for line in public
        for name, value in line.items()
    )
