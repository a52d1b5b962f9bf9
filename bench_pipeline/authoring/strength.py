"""Test strength: how many mutants of its reference a problem's tests fail."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bench_pipeline.authoring.mutants import Mutant, mutants
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError
from bench_pipeline.progress import Progress
from bench_pipeline.tasks.kind import Control, Job
from bench_pipeline.verification.grader import Grader

# Many mutants loop for ever, so they get this much, doubled until it is ten times the reference's.
_LEAST_CPU_S = 0.25
_REFERENCE_FACTOR = 10


@dataclass
class Strength:
    n_killed: int = 0
    survivors: list[Mutant] = field(default_factory=list)

    @property
    def n_mutants(self) -> int:
        return self.n_killed + len(self.survivors)


def strengths(
    grader: Grader,
    problems: Sequence[Problem],
    controls: Mapping[str, Control],
    most: int,
    progress: Progress,
) -> dict[str, Strength]:
    """Of the problems whose reference passes. A mutant that does not compile counts for nothing."""
    sound = [
        each
        for each in problems
        if controls[each.id].status == "ok" and not grader.language.unsupported(each)
        if grader.tasks.kind_of(each).is_one_file
    ]
    references = [controls[each.id].job(each, each.reference or "") for each in sound]
    trials = []
    for job, verdict in zip(references, grader.grade(references), strict=True):
        doublings = math.ceil(math.log2(max(1, _REFERENCE_FACTOR * verdict.cpu_s / _LEAST_CPU_S)))
        limit_s = min(job.cpu_limit_s, _LEAST_CPU_S * 2**doublings)
        trials += [
            (mutant, Job(job.problem, mutant.code, limit_s))
            for mutant in mutants(job.problem, grader.language, most)
        ]
    found = {each.id: Strength() for each in sound}
    verdicts = grader.grade([job for _, job in trials], progress)
    for (mutant, job), verdict in zip(trials, verdicts, strict=True):
        if verdict.passed is None:
            raise BenchError(f"a mutant of {job.problem.id} could not run: {verdict.detail}")
        if verdict.passed:
            found[job.problem.id].survivors.append(mutant)
        elif verdict.outcome != "compile_error":
            found[job.problem.id].n_killed += 1
    return found
