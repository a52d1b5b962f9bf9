"""How figures are written for people. An unknown one is a dash, never a zero."""

from typing import Any

UNKNOWN = "\N{EN DASH}"


def percent(rate: float | None) -> str:
    return UNKNOWN if rate is None else f"{rate:.1%}"


def interval(row: dict[str, Any]) -> str:
    if row["ci_low"] is None:
        return UNKNOWN
    return f"{row['ci_low'] * 100:.1f}\N{EN DASH}{row['ci_high']:.1%}"


def ranks(row: dict[str, Any]) -> str:
    low, high = row["rank_low"], row["rank_high"]
    if low is None:
        return UNKNOWN
    return str(low) if low == high else f"{low}\N{EN DASH}{high}"


def passed(row: dict[str, Any]) -> str:
    return "missing" if row["n_passed"] is None else f"{row['n_passed']:,}/{row['n_samples']:,}"


def dollars(amount: float | None) -> str:
    if amount is None:
        return UNKNOWN
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def seconds(time_s: float | None) -> str:
    return UNKNOWN if time_s is None else f"{time_s:.1f} s"


def whole(count: int | None) -> str:
    return UNKNOWN if count is None else f"{count:,}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
