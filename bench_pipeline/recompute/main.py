"""The checks, in order. Each stage trusts what the ones before it have passed."""

import sys
from pathlib import Path

from bench_pipeline.recompute.chain import chain_notes, check_chain
from bench_pipeline.recompute.disclosure import check_commitments, check_observations
from bench_pipeline.recompute.figures import check_figures
from bench_pipeline.recompute.folder import (
    CHAIN,
    MANIFEST,
    Unreadable,
    file_faults,
    parsed,
    read_folder,
    sha256,
)
from bench_pipeline.recompute.history import log_notes
from bench_pipeline.recompute.night import Night
from bench_pipeline.recompute.overall import check_overall
from bench_pipeline.recompute.registry import check_entries, check_log
from bench_pipeline.recompute.release import check_release

LIMITS = (
    "Digests show that these files belong together and that the figures follow from the verdicts. "
    "They do not show that the verdicts are true, or who made the bundle: compare its digest and "
    "its key with a copy that you trust, and replay the answers."
)
STAGES = (
    ("registry.jsonl", (check_log,)),
    ("configurations.jsonl or problems.jsonl", (check_entries, check_commitments)),
    ("observations.jsonl or answers.jsonl", (check_observations,)),
    (
        "leaderboard.json, checklist.json or controls.jsonl",
        (check_figures, check_overall, check_release),
    ),
    (CHAIN, (check_chain,)),
)


def recomputed(files: dict[str, bytes]) -> tuple[list[str], int]:
    """What is wrong, and how many figures were compared."""
    reading, night = MANIFEST, None
    try:
        if faults := [*file_faults(files)]:
            return faults, 0
        reading = "leaderboard.json or observations.jsonl"
        night = Night(files)
        for reading, checks in STAGES:  # noqa: B007
            for check in checks:
                check(night)
            if night.faults:
                break
        return night.faults, night.n_checked
    except Unreadable as error:
        return [str(error)], 0
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        fault = f"{reading}: it does not have the expected form ({error!r})"
        return [*(night.faults if night else ()), fault], 0


def notes_on(files: dict[str, bytes]) -> list[str]:
    """For a bundle that has passed."""
    notes = [f"It is not {c['check']}." for c in parsed(files, "checklist.json") if not c["passed"]]
    hidden = [row for row in parsed(files, "problems.jsonl") if row["content"] is None]
    if hidden:
        n_held_out = sum(row["split"] == "held_out" for row in hidden)
        notes.append(f"Problems kept back: {len(hidden)}, of which {n_held_out} are held out.")
    if files["registry.jsonl"] and not all(r.get("setup") for r in parsed(files, "platform.jsonl")):
        notes.append("It does not say which limits were used, so they are not checked.")
    if CHAIN in files:
        notes += chain_notes(parsed(files, CHAIN), parsed(files, MANIFEST)["run_date"])
    return [*notes, *log_notes(parsed(files, "registry.jsonl"))]


def main(folder: Path) -> int:
    try:
        files = read_folder(folder)
        faults, n_checked = recomputed(files)
    except (Unreadable, OSError) as error:
        faults = [str(error)]
    for fault in faults[:100]:
        print("FAILED", ascii(fault)[1:-1])
    if faults:
        print(f"{len(faults)} failed.")
        return 1
    manifest = parsed(files, MANIFEST)
    draft = "a DRAFT, " if manifest["is_draft"] else ""
    print(f"OK: {len(files)} files and {n_checked:,} figures agree.")
    for note in notes_on(files):
        print("NOTE", ascii(note)[1:-1])
    print(f"It is {draft}the bundle with the digest {sha256(files[MANIFEST])}.\n{LIMITS}")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent))
