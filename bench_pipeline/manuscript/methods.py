"""Methods, from what the bundle pins: problems, configurations, platform and registered plan."""

import json
from collections.abc import Collection, Iterator

from bench_pipeline.board import figures
from bench_pipeline.board.board import having
from bench_pipeline.errors import counted
from bench_pipeline.manuscript.document import Column, Document, sentence
from bench_pipeline.manuscript.source import Source
from bench_pipeline.registry.amendments import amendment_in_words
from bench_pipeline.warehouse.store import Row

ENTRY = Column("Entry", lambda row: row["entry"], "text")
_LONGEST_SETTING = 120
_INTERVALS = {
    "clopper-pearson": "Clopper-Pearson's, on an effective sample size where samples are repeated",
    "wilson": "Wilson's, on an effective sample size where samples are repeated",
    "bootstrap": "a percentile bootstrap over problems",
}


def write_methods(document: Document, source: Source) -> None:
    document.heading(1, "Methods")
    for title, write in (
        ("Problems", _problems),
        ("Entries", _entries),
        ("Grading", _grading),
        ("Statistics", _statistics),
        ("Registration", _registration),
    ):
        document.heading(2, title)
        write(document, source)


def _problems(document: Document, source: Source) -> None:
    for suite in source.board.suites:
        name, problems = suite["suite"], having(source.problems, suite=suite["suite"])
        n_held_out = len(having(problems, split="held_out"))
        days = sorted(row["added_at"] for row in problems if row["added_at"])
        dated = "None has a date."
        if days:
            span = f"on {days[0]}" if days[0] == days[-1] else f"from {days[0]} to {days[-1]}"
            dated = (
                f"{'They' if len(days) == len(problems) else 'The dated ones'} were added {span}."
            )
        origins = [f"{n:,} {origin}" for origin, n in source.provenances(name).most_common(5)]
        document.say(
            f"The suite {name} has {counted(suite['n_problems'], 'scored problem')} in "
            f"{suite['language'].capitalize()}, "
            f"with {f'{n_held_out:,}' if n_held_out else 'none'} held out.",
            dated,
            f"The public ones give their provenance as: {', '.join(origins)}." if origins else None,
        )


def _entries(document: Document, source: Source) -> None:
    pinned = [
        row
        | {"samples": _span(source.samples.get((row["suite"], row["entry"]), ()), "{:,}")}
        | {"digest": figures.entry_digest(row)}
        for row in source.bundle.json("configurations.jsonl")
    ]
    # An entry that is the same on every suite is listed once.
    shown = ("entry", "model", "harness", "samples", "training_cutoff", "digest")
    variants = {tuple(row[name] for name in shown): row for row in pinned}
    rows = sorted(variants.values(), key=lambda row: row["entry"])

    def name(row: Row) -> str:
        same = having(pinned, **{key: row[key] for key in shown})
        is_plain = len(having(rows, entry=row["entry"])) == 1
        suites = ", ".join(each["suite"] for each in same)
        return str(row["entry"]) if is_plain else f"{row['entry']} ({suites})"

    document.say(
        "An entry is a model, a harness and a configuration, pinned by a digest "
        f"(Table {document.next_table}).",
        "The harness \u201crecorded\u201d means that the answers were made elsewhere and only "
        "graded here, so their prompts and sampling settings are not pinned."
        if having(rows, harness="recorded")
        else None,
    )
    document.table(
        "The entries, with their samples of each problem. The digest is that of the "
        "configuration or, if they were recorded, of the answers.",
        [
            Column("Entry", name, "text"),
            Column("Model", lambda row: row["model"], "text"),
            Column("Harness", lambda row: row["harness"], "text"),
            Column("Samples", lambda row: row["samples"]),
            Column("Cutoff", lambda row: row["training_cutoff"] or "unknown"),
            Column("Digest", lambda row: row["digest"], "code"),
        ],
        rows,
    )
    alike: dict[str, list[str]] = {}
    for row in (each for each in rows if each["config"] and each["harness"] != "recorded"):
        alike.setdefault("; ".join(_settings(json.loads(row["config"]))), []).append(name(row))
    document.table(
        "The pinned settings. One that is not listed was left to the provider.",
        [ENTRY._replace(title="Entries"), Column("Settings", lambda row: row["said"], "text")],
        [{"entry": ", ".join(names), "said": said} for said, names in alike.items()],
    )
    noted = (row for suite in source.suites for row in source.rows(suite) if row["note"])
    notes: dict[str, dict[str, None]] = {}
    for row in noted:
        notes.setdefault(row["note"], {})[row["entry"]] = None
    document.items(f"{', '.join(names)}: {sentence(note)}" for note, names in notes.items())


def _span(values: Collection[float], form: str, unit: str = "") -> str:
    if not values:
        return figures.UNKNOWN
    return "\N{EN DASH}".join(dict.fromkeys(map(form.format, (min(values), max(values))))) + unit


def _settings(config: Row) -> Iterator[str]:
    for name, value in config.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if name not in ("model", "harness"):
            yield f"{name} = {text if len(text) <= _LONGEST_SETTING else '(in the bundle)'}"


def _grading(document: Document, source: Source) -> None:
    controls = source.bundle.json("controls.jsonl")
    limits = source.signed["plan"]["limits"] if source.signed else {}
    document.say(
        "Tests decide every verdict, and no model judges one. A refusal, a timeout and a reply "
        "that is cut off before its code is whole are failures. A fault of the provider or the "
        "sandbox is not: it lowers coverage.",
        "Where a problem has a reference, it is scored only if that passes and known-wrong answers "
        "fail, on the same platform as the entries."
        if having(controls, status="ok")
        else None,
        f"The registered limits are {limits['memory_mb']:,} MB of memory and "
        f"{limits['output_mb']:,} MB of output."
        if limits
        else None,
    )

    def seconds(suite: Row) -> str:
        own = having(controls, suite=suite["suite"], is_scored=True)
        return _span([row["cpu_limit_s"] for row in own if row["cpu_limit_s"]], "{:.1f}", " s")

    document.table(
        "Where the answers ran: the toolchain, the system, the sandbox and its image.",
        [
            Column("Suite", lambda suite: suite["suite"], "text"),
            Column("Platform", lambda suite: suite["graded_with"], "text"),
            Column("CPU limit", seconds),
        ],
        source.board.suites,
    )


def _statistics(document: Document, source: Source) -> None:
    window = source.board.windows[0]
    seed = f"Bootstraps use the seed {window['seed']}."
    document.say(
        "The unit is the problem, and every problem weighs the same. pass@k is the unbiased "
        "estimate of the chance that at least one of k samples passes. The 95% interval of a rate "
        f"is {_INTERVALS[window['interval_method']]}.",
        seed,
    )
    document.say(
        "Two entries are compared on the problems that they share, by a two-sided sign-flip test "
        "of the differences; with repeats, the larger p-value of that and a t-test is taken. "
        "Holm's correction covers every pair of ranked entries in a window. A rank is an interval, "
        "from one plus the number of entries that beat this one to the number ranked less those "
        "that it beats. An entry is ranked only if "
        f"{figures.percent(window['min_coverage'])} of its planned answers have a verdict."
    )


def _registration(document: Document, source: Source) -> None:
    registration, signed = source.registration, source.signed
    if not signed:
        document.say("The run was not registered beforehand, so every result is exploratory.")
        return
    hypothesis = registration["hypothesis"]
    amended = "; ".join(map(amendment_in_words, registration["amendments"]))
    pairs = "; ".join(f"{a} against {b}" for a, b in registration["comparisons"])
    document.say(
        "The entries, problems and plan were signed into an append-only log, last on "
        f"{signed['signed_at'][:10]}.",
        f"Its amendments: {amended}." if amended else None,
        "Every registered entry is reported, and no other.",
        f"The registered hypothesis: {sentence(hypothesis)}" if hypothesis else None,
        f"The registered comparisons: {pairs}." if pairs else "No comparison was named in advance.",
        f"The run departs from the registration: {'; '.join(registration['departures'])}."
        if registration["departures"]
        else None,
    )
