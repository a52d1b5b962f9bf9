"""Small problems with known verdicts, which prove a profile and its toolchain."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from bench_pipeline.corpus.problems import (
    Case,
    CaseTests,
    Problem,
    ProofTests,
    SameProgramTests,
    StdioTests,
)
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.lean import Lean

_VALUES: dict[str, list[Any]] = {
    "int": [0, -7, 2**53 - 1],
    "float": [0.0, -2.5, 1e-7, 1.5e20, 0.1 + 0.2],
    "bool": [True, False],
    "str": ["", 'say "hi", {name} \\ $x\n\ttwice', "naïve ✓"],
    "list[list[str]]": [[], [[], ["a,b", "]"]]],
    "dict[str, list[int]]": [{}, {"a b": [1], 'q"': []}],
    "optional[int]": [None, 0, 3],
}


class Probe(NamedTuple):
    claim: str
    problem: Problem
    code: str
    outcomes: tuple[str, ...]


def _echo(language: Language, kind: str, expected: list[Any] | None = None) -> Problem:
    pairs = zip(_VALUES[kind], expected or _VALUES[kind], strict=True)
    return Problem(
        id=f"echo {kind}",
        language=language.id,
        entry_point="give_back",
        signature=f"give_back(given: {kind}) -> {kind}",
        tests=CaseTests(cases=[Case(args=[value], expected=result) for value, result in pairs]),
    )


def _by_kind_of_test(language: Language) -> Iterator[Probe]:
    silent = StdioTests(cases=[Case(args=["\n"], expected="")])
    program = Problem(id="silent", language=language.id, entry_point="", tests=silent)
    if not language.unsupported(program):
        (code,) = language.wrong_answers(program).values()
        yield Probe("a whole program runs", program, code, ("pass",))
    if language.sample_tests:
        typed = _echo(language, "int")
        tested = Problem(
            id="tested",
            language=language.id,
            entry_point=typed.entry_point,
            prompt=language.opening(typed),
            tests=SameProgramTests(source=language.sample_tests),
        )
        code = language.echoing(typed)
        yield Probe("tests in the answer's program pass it", tested, code, ("pass",))


def essential_probes(language: Language, kinds: Collection[str]) -> list[Probe]:
    """The least that must hold for verdicts on these kinds of test to mean something."""
    same_kind = [each for each in _by_kind_of_test(language) if each.problem.tests.kind in kinds]
    is_called = not same_kind or "same_program" in kinds  # as its tests are once they are lifted
    return [*same_kind, *([next(probes(language))] if is_called else [])]


def _chat_replies(language: Language) -> Iterator[Probe]:
    problem, label = _echo(language, "int"), language.fence_labels[0]
    right, opening = language.echoing(problem), language.opening(problem)
    helper = problem.changed(entry_point="same", signature="same(given: int) -> int")
    usage = language.example(problem, Case(args=[1], expected=1))
    replies = {
        "a usage example in another block is left out": [right, usage],
        "a body with no header is completed": [right.removeprefix(opening)],
        "a helper in another block is found": [
            language.echoing(helper),
            language.echoing(problem, through="same"),
        ],
    }
    for number, code in enumerate(language.sample_replies, start=1):
        replies[f"sample reply {number} passes without its demonstration"] = [code]
    for claim, blocks in replies.items():
        reply = "\n\nAnd:\n\n".join(f"```{label}\n{each.rstrip()}\n```" for each in blocks)
        found = language.in_reply(problem, f"Here it is:\n\n{reply}")
        yield Probe(claim, problem, found if isinstance(found, str) else "", ("pass",))


def _proofs() -> Iterator[Probe]:
    statement = "theorem same (n : Nat) : n + 0 = n :="
    tests = ProofTests(header="", statement=statement)
    problem = Problem(id="same", language="lean", entry_point="", prompt=statement, tests=tests)
    yield Probe("a proof passes", problem, f"{statement} rfl", ("pass",))
    yield Probe("`sorry` fails", problem, f"{statement} sorry", ("wrong_answer",))
    yield Probe("an error is reported", problem, f"{statement} nothing", ("compile_error",))


def probes(language: Language) -> Iterator[Probe]:
    if isinstance(language, Lean):
        yield from _proofs()
        return
    for kind in _VALUES:
        if not language.unsupported(problem := _echo(language, kind)):
            code = language.echoing(problem)
            yield Probe(f"{kind} goes in and comes out", problem, code, ("pass",))
    yield from _by_kind_of_test(language)
    yield from _chat_replies(language)
    problem = _echo(language, "int")
    right = language.echoing(problem)
    yield Probe(
        "a wrong result fails", _echo(language, "int", [0, -7, 1]), right, ("wrong_answer",)
    )
    broken = language.function(problem, ") (")
    yield Probe("broken code is reported with its message", problem, broken, ("compile_error",))
    if unwritten := language.unwritten(problem):
        # The controls withhold every problem with no reference if this does not compile.
        claim = "`syntax.raises` passes `commands.check`, and fails when it is run"
        yield Probe(claim, problem, unwritten, ("runtime_error", "wrong_answer"))
    leaves = language.function(problem, language.exit_early)
    failures = ("tampered", "runtime_error", "compile_error", "wrong_answer")
    yield Probe("an early exit fails", problem, leaves, failures)
