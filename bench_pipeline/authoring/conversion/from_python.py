"""One Python problem's way to a native one: record it, give it types, and record it again."""

import ast
import json
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from bench_pipeline.authoring.conversion import comparisons, docstrings, names, prose
from bench_pipeline.authoring.conversion.cases import Typed, spread, within_budget
from bench_pipeline.authoring.conversion.comparisons import LEAST_TOLERANCE, Comparison
from bench_pipeline.authoring.conversion.docstrings import Shown, Unstated
from bench_pipeline.authoring.conversion.inference import (
    annotated,
    fits,
    holds_floats,
    inferred,
    widened,
)
from bench_pipeline.authoring.conversion.outcomes import Converted, LeftOut
from bench_pipeline.authoring.conversion.references import reference_for
from bench_pipeline.authoring.recording import Call, Recording, Run, Unordered
from bench_pipeline.corpus.problems import CaseTests, OracleTests, Problem, PythonTests
from bench_pipeline.corpus.signatures import Signature, Type
from bench_pipeline.errors import counted
from bench_pipeline.languages.language import Language
from bench_pipeline.verification.guest.oracle import shaped_inputs

# It yields what the sandbox is to run, and is sent what was recorded. It may raise LeftOut.
Steps = Generator[Run, Recording, Converted]

# Base tests often give a length or a price as a whole number, where most further inputs do not.
_MOST = 0.5


class _Recorded(NamedTuple):
    statement: str
    parameters: list[str]
    own: list[Call]
    further: list[Call]
    comparison: Comparison


def converted(problem: Problem, n_own: int | None, python: Language) -> Steps:
    """`n_own` is how many of an EvalPlus problem's inputs are those of its base tests."""
    if not problem.reference:
        raise LeftOut("it has no reference to record")
    text = docstrings.statement_in(problem.prompt, problem.entry_point)
    lost: Counter[str] = Counter()
    run, comparison = _first_run(problem, n_own, lost)
    recording = yield run
    own, further = _usable(recording, n_own, lost)
    wide, narrow = (
        _signature(problem, recording.parameters, own, further, comparison, share)
        for share in (_MOST, 1)
    )
    recorded = _Recorded(text, recording.parameters, own, further, comparison)
    if wide != narrow:
        with suppress(LeftOut):  # the reference needs the whole numbers of its base tests
            return (yield from _typed_as(wide, problem, recorded, lost.copy(), python))
    return (yield from _typed_as(narrow, problem, recorded, lost, python))


def _typed_as(
    signature: Signature,
    problem: Problem,
    recorded: _Recorded,
    lost: Counter[str],
    python: Language,
) -> Steps:
    text, parameters, own, further, comparison = recorded
    comparison = _fitted(comparison, signature.returns, own)
    native = problem.changed(entry_point=signature.name, signature=str(signature), prompt="")
    reference = reference_for(
        str(problem.reference),
        problem.entry_point,
        signature,
        python.opening(native),
        own,
        comparison.is_of_truth,
    )
    typed = Typed(signature, comparison)
    own_cases = typed.own_cases(own)
    further_cases = within_budget(typed.further_cases(further, own_cases, lost), lost)
    shown = docstrings.examples_in(text, problem.entry_point, parameters)
    shown = [each for each in shown if not _is_working(each, signature)]
    asked = [typed.arguments(each.args) for each in shown]

    # Tuples are now lists and some whole numbers floats, which the reference may tell apart.
    cases = [*own_cases, *further_cases]
    inputs = [*(each.args for each in cases), *(args or [] for args in asked)]
    again = (yield Run.of_inputs(reference, signature.name, inputs, len(own_cases))).calls
    holds = [typed.holds(case, call) for case, call in zip(cases, again, strict=False)]
    if not all(holds[: len(own_cases)]):
        raise LeftOut(f"its reference gives other results for values typed as `{signature}`")
    failed = (call for call, is_kept in zip(again, holds, strict=False) if not is_kept)
    lost.update(each.fault or "another result once typed" for each in failed)
    examples = [
        (each, typed.example(args, each.stated, call))
        for each, args, call in zip(shown, asked, again[len(cases) :], strict=True)
    ]
    statement = prose.neutral(prose.without_examples(text, examples, signature))
    if not statement:
        raise LeftOut("its prompt has no statement")
    tests = CaseTests(
        cases=[case for case, is_kept in zip(cases, holds, strict=True) if is_kept],
        tolerance=comparison.tolerance,
        checker=comparison.checker,
    )
    native = native.changed(
        statement=statement
        + "\n\nThe order of the result does not matter." * bool(comparison.order),
        examples=[*{repr(case): case for _, case in examples if case}.values()],
        tests=tests,
        reference=reference,
    )
    return Converted(native, [*_notes(+lost, sum(not case for _, case in examples))])


def _first_run(problem: Problem, n_own: int | None, lost: Counter[str]) -> tuple[Run, Comparison]:
    tests, reference, name = problem.tests, str(problem.reference), problem.entry_point
    if isinstance(tests, PythonTests):
        return Run.of_tests(reference, name, tests.source), comparisons.of_source(
            tests.source, name
        )
    assert isinstance(tests, OracleTests) and n_own is not None
    inputs = json.loads(tests.inputs)
    inputs = shaped_inputs([*inputs[:n_own], *spread(inputs[n_own:], lost)], tests.shapes)
    return Run.of_inputs(reference, name, inputs, n_own), comparisons.of_oracle(tests)


def _usable(
    recording: Recording, n_own: int | None, lost: Counter[str]
) -> tuple[list[Call], list[Call]]:
    """Its own calls and the further ones, without parameters that its own never give."""
    own = recording.calls[:n_own]
    faults = [each.fault for each in own if each.fault]
    if "the reference raises" in faults:
        raise LeftOut("its reference raises an exception in one of its tests")
    if not own or 2 * len(faults) > len(own):
        raise LeftOut(
            f"most of its tests cannot be cases: {faults[0] if faults else 'it has none'}"
        )
    lost.update(each.fault for each in recording.calls if each.fault)
    n_args = max(each.n_given for each in own)

    def cut(calls: Sequence[Call]) -> list[Call]:
        kept = (each for each in calls if not each.fault and each.n_given <= n_args)
        return [each.model_copy(update={"args": each.args[:n_args]}) for each in kept]

    return cut(own), cut(recording.calls[len(own) :])


def _signature(
    problem: Problem,
    parameters: Sequence[str],
    own: Sequence[Call],
    further: Sequence[Call],
    comparison: Comparison,
    float_share: float,
) -> Signature:
    """A whole number becomes a float if over `float_share` of the further calls have one there."""
    annotations: dict[str | None, ast.expr | None] = {}
    for node in ast.parse(str(problem.reference)).body:
        if isinstance(node, ast.FunctionDef) and node.name == problem.entry_point:
            annotations = {None: node.returns} | {e.arg: e.annotation for e in node.args.args}

    def type_of(name: str | None, values: list[Any], more: list[Any], least_share: float) -> Type:
        declared = annotated(annotations.get(name))
        try:
            kind = inferred(values, more, declared)
        except ValueError as fault:
            raise LeftOut(f"{f'`{name}`' if name else 'its result'} {fault}") from None
        return kind if kind == declared else widened(kind, more, least_share)

    given = parameters[: len(own[0].args)]
    kinds = [
        type_of(name, [e.args[n] for e in own], [e.args[n] for e in further], float_share)
        for n, name in enumerate(given)
    ]
    if comparison.is_of_truth:
        returns = Type("bool")
    elif all(each.result is None for each in own):
        raise LeftOut("it returns nothing in any of its tests")
    else:
        # Floats that go in may come out, however seldom they do in the base tests.
        least_share = 0 if float_share < 1 and any(map(holds_floats, kinds)) else float_share
        more = [each.result for each in further if all(map(fits, each.args, kinds))]
        returns = type_of(None, [each.result for each in own], more, least_share)
    name = names.function_name(problem.entry_point)
    typed = zip(names.parameter_names(given, name), kinds, strict=True)
    return Signature(name, tuple(typed), returns)


def _fitted(comparison: Comparison, returns: Type, own: Sequence[Call]) -> Comparison:
    results = [each.result for each in own if each.result is not None]
    if any(isinstance(each, Unordered) for each in results) and not comparison.is_of_truth:
        comparison = replace(comparison, order="set")
    if comparison.order and not all(isinstance(each, list | tuple) for each in results):
        raise LeftOut("its tests sort, or make a set of, a result that is not a list")
    if comparison.tolerance >= 1:
        raise LeftOut("its tests have a tolerance of 1 or more")
    is_inexact = holds_floats(returns)
    return replace(comparison, tolerance=max(comparison.tolerance, LEAST_TOLERANCE) * is_inexact)


def _is_working(shown: Shown, signature: Signature) -> bool:
    """Such as `f(4) = 3` for one term of a sequence, where the function returns them all."""
    return shown.is_equation and (
        shown.stated is Unstated or not fits(shown.stated, signature.returns)
    )


def _notes(lost: Counter[str], n_wrong: int) -> Iterator[str]:
    if lost:
        causes = ", ".join(f"{cause} ({count:,})" for cause, count in lost.most_common())
        yield f"{counted(lost.total(), 'input')} left out: {causes}"
    if n_wrong:
        fault = "the reference gives another result, or the types do not fit"
        yield f"{counted(n_wrong, 'example')} left out: {fault}"
