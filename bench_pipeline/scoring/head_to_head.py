"""Two entries compared, in a sentence. It is the board's own test, with the board's correction."""

from collections.abc import Collection
from datetime import date

from bench_pipeline.config.benchmark import Method
from bench_pipeline.errors import InputError, counted, suggestion
from bench_pipeline.scoring.leaderboard import stored_results
from bench_pipeline.scoring.results import Results
from bench_pipeline.scoring.standings import Standings, standings
from bench_pipeline.scoring.windows import ALL, Window
from bench_pipeline.stats.intervals import ALPHA
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.scoring import COMPARISONS, LEADERBOARD, WINDOWS

_FIGURES = ("n_problems", "delta", "ci_low", "ci_high", "p_value", "p_adjusted")


def reversed_pair(pair: Row) -> Row:
    names = {"entry_a": pair["entry_b"], "entry_b": pair["entry_a"]}
    ends = {"ci_low": -pair["ci_high"], "ci_high": -pair["ci_low"]}
    return pair | names | ends | {"delta": 0 - pair["delta"]}


def verdict_of(pair: Row) -> str:
    return (
        "unresolved" if pair["p_adjusted"] >= ALPHA else "better" if pair["delta"] > 0 else "worse"
    )


def in_results(results: Results, first: str, second: str, min_coverage: float = 1) -> Row:
    _require_entries(first, second, [entry.id for entry in results.entries])
    found = standings(results, Window(ALL, is_claim=True), Method(min_coverage=min_coverage))
    return _head_to_head(first, second, found)


def on_night(
    warehouse: Warehouse, day: date, first: str, second: str, suite: str | None, window: str | None
) -> list[Row]:
    """One for each suite that has both. With no window, regression problems are left out."""
    suites, windows = stored_results(warehouse, day), warehouse.rows(WINDOWS, day)
    entries = {name: {entry.id for entry in each.entries} for name, each in suites.items()}
    _require_entries(first, second, set[str]().union(*entries.values()))
    _require("suite", suite, suites)
    _require("window", window, {row["window_id"] for row in windows})
    found = []
    for row in windows:
        name, window_id = row["suite"], row["window_id"]
        if (
            window_id == (window or ALL)
            and suite in (None, name)
            and {first, second} <= entries[name]
        ):
            if window:
                rows, pairs = (
                    warehouse.nights(table, [day], suite=[name], window_id=[window])
                    for table in (LEADERBOARD, COMPARISONS)
                )
                result = _head_to_head(first, second, Standings(row, rows, pairs))
            else:
                result = in_results(suites[name], first, second, row["min_coverage"])
            found.append({"run_date": day, "suite": name, "window_id": window} | result)
    if not found:
        raise InputError(f"{first} and {second} were not scored on the same problems on {day}.")
    return found


def _require(kind: str, name: str | None, known: Collection[str]) -> None:
    if name is not None and name not in known:
        raise InputError(f"there is no {kind} {name!r}. {suggestion(name, known)}")


def _require_entries(first: str, second: str, known: Collection[str]) -> None:
    _require("entry", first, known)
    _require("entry", second, known)
    if first == second:
        raise InputError(f"{first} is named twice. Name two different entries.")


def _head_to_head(first: str, second: str, found: Standings) -> Row:
    """Its figures are of `first` less `second`."""
    names = {"entry_a": first, "entry_b": second}
    for row in found.rows:
        if row["entry"] in (first, second) and (reason := row.get("unranked_reason")):
            why = f"{row['entry']} is {reason.rstrip('.')}"
            sentence = f"{first} against {second} is unresolved, because {why}."
            return names | dict.fromkeys(_FIGURES) | {"verdict": "unresolved", "sentence": sentence}
    (pair,) = (
        row for row in found.comparisons if {row["entry_a"], row["entry_b"]} == {first, second}
    )
    pair = pair if pair["entry_a"] == first else reversed_pair(pair)
    result = names | {name: pair[name] for name in _FIGURES} | {"verdict": verdict_of(pair)}
    return result | {"sentence": _sentence(result, found.window, len(found.comparisons))}


def _sentence(result: Row, window: Row, n_pairs: int) -> str:
    first, second, p = result["entry_a"], result["entry_b"], result["p_adjusted"]
    delta, low, high = (f"{100 * result[name]:+.1f}" for name in ("delta", "ci_low", "ci_high"))
    corrected = f" after correcting for {n_pairs:,} pairs" if n_pairs > 1 else ""
    evidence = (
        f"{delta} points on {counted(result['n_problems'], 'shared problem')} (95% interval {low} "
        f"to {high}; p {'< 0.001' if p < 0.001 else f'= {p:.3f}'}{corrected})"
    )
    if window["n_regression"]:
        evidence += f", leaving out {counted(window['n_regression'], 'regression problem')}"
    if result["verdict"] != "unresolved":
        return f"{first} is {result['verdict']} than {second}: {evidence}."
    gap = window["detectable_gap"]
    reach = f"may miss a gap under {100 * gap:.0f} points" if gap else "cannot show any gap"
    return f"{first} against {second} is unresolved: {evidence}; this many problems {reach}."
