"""Methods, from what the bundle pins: problems, configurations, platform and registered plan."""

import json
from collections.abc import Iterable, Iterator

import pandas as pd

from bench_pipeline.board import figures
from bench_pipeline.board.board import having
from bench_pipeline.bundles.rows import SampleKey
from bench_pipeline.errors import counted
from bench_pipeline.manuscript.document import Column, Document, sentence
from bench_pipeline.manuscript.source import Source, is_grouped, provenances
from bench_pipeline.registry.amendments import amendment_in_words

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
        name, problems = suite.suite, having(source.problems, suite=suite.suite)
        n_held_out = len(having(problems, split="held_out"))
        days = sorted(row.added_at for row in problems if row.added_at)
        dated = "None has a date."
        if days:
            span = f"on {days[0]}" if days[0] == days[-1] else f"from {days[0]} to {days[-1]}"
            dated = (
                f"{'They' if len(days) == len(problems) else 'The dated ones'} were added {span}."
            )
        origins = [f"{n:,} {origin}" for origin, n in provenances(problems).most_common(5)]
        document.say(
            f"The suite {name} has {counted(suite.n_problems, 'scored problem')} in "
            f"{str(suite.language).capitalize()}, "
            f"with {f'{n_held_out:,}' if n_held_out else 'none'} held out.",
            dated,
            f"The public ones give their provenance as: {', '.join(origins)}." if origins else None,
        )


def _variants(source: Source) -> pd.DataFrame:
    """By name. An entry that is the same on every suite is listed once."""
    answers = pd.DataFrame(
        [row.key for row in source.bundle.observations], columns=[*SampleKey._fields]
    )
    # They are counted, because recorded answers declare no number.
    counts = answers.groupby(["suite", "entry", "problem_id"]).size()
    spans = {key: _span(own, "{:,}") for key, own in counts.groupby(["suite", "entry"])}
    pinned = pd.DataFrame(
        {
            "suite": row.suite,
            "entry": row.entry,
            "model": row.model,
            "harness": row.harness,
            "samples": spans.get((row.suite, row.entry), figures.UNKNOWN),
            "cutoff": str(row.training_cutoff or "unknown"),
            "digest": figures.entry_digest(row),
            "settings": "; ".join(_settings(row.config))
            if row.config and row.harness != "recorded"
            else None,
        }
        for row in source.bundle.configurations
    )
    variants = (
        pinned.groupby(["entry", "model", "harness", "samples", "cutoff", "digest"], sort=False)
        .agg(suites=("suite", ", ".join), settings=("settings", "last"))
        .reset_index()
        .sort_values("entry", kind="stable")
    )
    entry = variants["entry"]
    in_full = entry + " (" + variants["suites"] + ")"
    return variants.assign(name=entry.mask(entry.duplicated(keep=False), in_full))


def _entries(document: Document, source: Source) -> None:
    variants = _variants(source)
    document.say(
        "An entry is a model, a harness and a configuration, pinned by a digest "
        f"(Table {document.next_table}).",
        "The harness \u201crecorded\u201d means that the answers were made elsewhere and only "
        "graded here, so their prompts and sampling settings are not pinned."
        if "recorded" in {*variants["harness"]}
        else None,
    )
    document.table(
        "The entries, with their samples of each problem. The digest is that of the "
        "configuration or, if they were recorded, of the answers.",
        Column("Entry", [*variants["name"]], "text"),
        Column("Model", [*variants["model"]], "text"),
        Column("Harness", [*variants["harness"]], "text"),
        Column("Samples", [*variants["samples"]]),
        Column("Cutoff", [*variants["cutoff"]]),
        Column("Digest", [*variants["digest"]], "code"),
    )
    alike = variants.groupby("settings", sort=False)["name"].agg(", ".join)
    document.table(
        "The pinned settings. One that is not listed was left to the provider.",
        Column("Entries", [*alike], "text"),
        Column("Settings", [*alike.index], "text"),
    )
    notes = pd.DataFrame(
        [(row.note, row.entry) for name in source.suites for row in source.rows(name) if row.note],
        columns=["note", "entry"],
    )
    noted = notes.drop_duplicates().groupby("note", sort=False)["entry"].agg(", ".join)
    document.items(f"{names}: {sentence(str(note))}" for note, names in noted.items())


def _span(values: Iterable[float], form: str, unit: str = "") -> str:
    if not (known := sorted(values)):
        return figures.UNKNOWN
    return "\N{EN DASH}".join(dict.fromkeys(map(form.format, (known[0], known[-1])))) + unit


def _settings(config: str) -> Iterator[str]:
    for name, value in json.loads(config).items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if name not in ("model", "harness"):
            yield f"{name} = {text if len(text) <= _LONGEST_SETTING else '(in the bundle)'}"


def _grading(document: Document, source: Source) -> None:
    controls = source.bundle.controls
    limits = source.signed.plan.limits if source.signed else None
    document.say(
        "Tests decide every verdict, and no model judges one. A refusal, a timeout and a reply "
        "that is cut off before its code is whole are failures. A fault of the provider or the "
        "sandbox is not: it lowers coverage.",
        "Where a problem has a reference, it is scored only if that passes and known-wrong answers "
        "fail, on the same platform as the entries."
        if having(controls, status="ok")
        else None,
        f"The registered limits are {limits.memory_mb:,} MB of memory and "
        f"{limits.output_mb:,} MB of output."
        if limits
        else None,
    )

    def seconds(suite: str) -> str:
        own = having(controls, suite=suite, is_scored=True)
        return _span([row.cpu_limit_s for row in own if row.cpu_limit_s], "{:.1f}", " s")

    document.table(
        "Where the answers ran: the toolchain, the system, the sandbox and its image.",
        Column("Suite", source.suites, "text"),
        Column("Platform", [str(each.graded_with) for each in source.board.suites], "text"),
        Column("CPU limit", [*map(seconds, source.suites)]),
    )


def _statistics(document: Document, source: Source) -> None:
    window = source.board.windows[0]
    grouped = [name for name in source.suites if is_grouped(source.whole(name))]
    document.say(
        "Every problem weighs the same. pass@k is the unbiased estimate of the chance that at "
        "least one of k samples passes. The 95% interval of a rate is "
        f"{_INTERVALS[window.interval_method]}.",
        f"Related problems of {', '.join(grouped)} are grouped, and a group counts as one "
        "observation: variances are cluster-robust, and tests and bootstraps take whole groups."
        if grouped
        else "The unit of every interval and test is the problem.",
        f"Bootstraps use the seed {window.seed}.",
    )
    document.say(
        "Two entries are compared on the problems that they share, by a two-sided sign-flip test "
        "of the differences; with repeats or groups, the larger p-value of that and a t-test "
        "is taken. Holm's correction covers every pair of ranked entries in a window. A rank is an "
        "interval, from one plus the number of entries that beat this one to the number ranked "
        "less those that it beats. An entry is ranked only if "
        f"{figures.percent(window.min_coverage)} of its planned answers have a verdict."
    )


def _registration(document: Document, source: Source) -> None:
    registration, signed = source.registration, source.signed
    if not (signed and registration):
        document.say("The run was not registered beforehand, so every result is exploratory.")
        return
    hypothesis = registration.hypothesis
    amended = "; ".join(map(amendment_in_words, registration.amendments))
    pairs = "; ".join(f"{a} against {b}" for a, b in registration.comparisons)
    document.say(
        "The entries, problems and plan were signed into an append-only log, last on "
        f"{signed.signed_at[:10]}.",
        f"Its amendments: {amended}." if amended else None,
        "Every registered entry is reported, and no other.",
        f"The registered hypothesis: {sentence(hypothesis)}" if hypothesis else None,
        f"The registered comparisons: {pairs}." if pairs else "No comparison was named in advance.",
        f"The run departs from the registration: {'; '.join(registration.departures)}."
        if registration.departures
        else None,
    )
