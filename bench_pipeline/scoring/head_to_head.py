"""Two entries compared, in a sentence. It is the board's own test, with the board's correction."""

from collections.abc import Sequence

from bench_pipeline.errors import counted
from bench_pipeline.stats.intervals import ALPHA
from bench_pipeline.warehouse.store import Row


def head_to_head(
    first: str, second: str, window: Row, rows: Sequence[Row], comparisons: Sequence[Row]
) -> Row:
    """`rows` and `comparisons` are those of the window. Figures are of `first` less `second`."""
    result: Row = {"entry_a": first, "entry_b": second, "verdict": "unresolved"}
    result |= dict.fromkeys(("n_problems", "delta", "ci_low", "ci_high", "p_value", "p_adjusted"))
    pair = next(
        (row for row in comparisons if {row["entry_a"], row["entry_b"]} == {first, second}), None
    )
    if pair is None:
        row = next(
            row for row in rows if row["entry"] in (first, second) and row.get("unranked_reason")
        )
        why = f"{row['entry']} is {row['unranked_reason'].rstrip('.')}"
        return result | {"sentence": f"{first} against {second} is unresolved, because {why}."}
    result |= {name: pair[name] for name in result if name in pair and not name.startswith("entry")}
    if pair["entry_a"] != first:
        result |= {
            "delta": 0 - pair["delta"],
            "ci_low": -pair["ci_high"],
            "ci_high": -pair["ci_low"],
        }
    if result["p_adjusted"] < ALPHA:
        result["verdict"] = "better" if result["delta"] > 0 else "worse"
    return result | {"sentence": _sentence(result, window, len(comparisons))}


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
    gap = window.get("detectable_gap")
    reach = f"gaps under about {100 * gap:.0f} points" if gap else "any gap"
    return f"{first} against {second} is unresolved: {evidence}; these problems may miss {reach}."
