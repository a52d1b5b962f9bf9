"""How figures are written for people. An unknown one is a dash, never a zero."""

from decimal import Decimal
from typing import NamedTuple, Protocol

from bench_pipeline.board.board import ScoredRow
from bench_pipeline.scoring.overall import OverallRow
from bench_pipeline.tables.scoring import LeaderboardRow

UNKNOWN = "\N{EN DASH}"


class Interval(Protocol):
    @property
    def ci_low(self) -> float | None: ...
    @property
    def ci_high(self) -> float | None: ...


class Counts(Protocol):
    @property
    def n_passed(self) -> int | None: ...
    @property
    def n_samples(self) -> int | None: ...


class Pinned(Protocol):
    @property
    def config_digest(self) -> str: ...
    @property
    def answers_digest(self) -> str | None: ...


class Rate(NamedTuple):
    """Another rate of a row's, under the names that its main one has."""

    pass_at_1: float | None
    ci_low: float | None
    ci_high: float | None
    n_problems: int | None = None


def percent(rate: float | None) -> str:
    return UNKNOWN if rate is None else f"{rate:.1%}"


def interval(row: Interval) -> str:
    if row.ci_low is None or row.ci_high is None:
        return UNKNOWN
    return f"{row.ci_low * 100:.1f}\N{EN DASH}{row.ci_high:.1%}"


def ranks(row: LeaderboardRow | OverallRow) -> str:
    return rank_range(row.rank_low, row.rank_high)


def rank_range(low: int | None, high: int | None) -> str:
    if low is None:
        return UNKNOWN
    return str(low) if low == high else f"{low}\N{EN DASH}{high}"


def passed(row: Counts) -> str:
    return "missing" if row.n_passed is None else f"{row.n_passed:,}/{row.n_samples:,}"


def entry_digest(row: Pinned) -> str:
    """Shortened. A recorded entry is told apart by its answers, and not by its configuration."""
    return (row.answers_digest or row.config_digest or "")[:12]


def answered(row: ScoredRow) -> str:
    """When its answers were asked for, which may be long before the board's own night."""
    if not row.answered_from:
        return "date unknown" if row.n_samples else UNKNOWN
    is_one_night = row.answered_from == row.answered_to
    return str(row.answered_to) if is_one_night else f"{row.answered_from} to {row.answered_to}"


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


def entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"


def p_value(p: float | None) -> str:
    return UNKNOWN if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def points(difference: float | None) -> str:
    return (
        UNKNOWN if difference is None else f"{difference * 100:+.1f}".replace("-", "\N{MINUS SIGN}")
    )


def points_interval(row: Interval) -> str:
    return UNKNOWN if row.ci_low is None else f"{points(row.ci_low)} to {points(row.ci_high)}"


def price(amount: float | None) -> str:
    """To three significant digits, because one answer may cost a millionth of a dollar."""
    return UNKNOWN if amount is None else f"${Decimal(f'{amount:.3g}'):,f}"


def tokens(mean: float | None) -> str:
    return UNKNOWN if mean is None else f"{mean:,.0f}"


def post_cutoff(row: LeaderboardRow) -> Rate:
    low, high = row.post_cutoff_ci_low, row.post_cutoff_ci_high
    return Rate(row.post_cutoff_pass_at_1, low, high, row.post_cutoff_n_problems)


def pass_at(row: ScoredRow, k: str) -> Rate:
    return Rate(row.pass_at_k.get(k), row.pass_at_k_ci_low.get(k), row.pass_at_k_ci_high.get(k))


def compiling(row: ScoredRow) -> Rate:
    return Rate(row.compile_rate, row.compile_ci_low, row.compile_ci_high)


def cost_per_solve_interval(row: ScoredRow) -> str:
    low, high = row.cost_per_solved_usd_ci_low, row.cost_per_solved_usd_ci_high
    if low is None:
        return UNKNOWN
    return f"{price(low)} or more" if high is None else f"{price(low)} to {price(high)}"
