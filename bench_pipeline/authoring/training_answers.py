"""Which graded answers may be taught as right, and which as wrong."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.environments.missing import missing_modules
from bench_pipeline.languages.replies import cut_at_stop, fenced_blocks, without_reasoning
from bench_pipeline.tables.generation import GenerationRow
from bench_pipeline.tables.verification import VerdictRow
from bench_pipeline.tasks.kind import Kind

# Any other failure may be ours: a limit that we set, code that we did not find, or a false alarm.
_THE_MODELS_OWN = ("wrong_answer", "compile_error", "runtime_error")
# A recorded answer has its provider's word, or none.
_WHOLE = ("", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "completed", "complete")


@dataclass(frozen=True)
class GradedAnswer:
    # As today's corpus has it.
    problem: Problem
    kind: Kind
    # The same in every suite that poses the problem in this language.
    task: object
    row: GenerationRow
    verdict: VerdictRow
    text: str
    code: str | None
    # The first message that was sent; None if the answer was recorded.
    prompt: str | None
    system_prompt: str | None
    stops: tuple[str, ...]
    is_discarded: bool

    @property
    def reply(self) -> str:
        return cut_at_stop(self.text, self.stops)

    @property
    def is_a_first_reply(self) -> bool:
        """Whether its text is a chat's reply to the prompt, and not to feedback, or bare code."""
        return self.row.form == "response" and (self.row.n_turns or 1) == 1


def sound_answers(
    answers: Iterable[GradedAnswer],
    may_leave: Callable[[str], bool],
    leave_out: Callable[[str, GradedAnswer], None],
) -> Iterator[GradedAnswer]:
    """Those whose verdict is surely the model's doing, and whose text may leave as it is."""
    kept, verdicts = [], defaultdict(set)
    for each in answers:
        cause = _doubt(each) or (None if each.verdict.passed else _doubt_of_failure(each))
        if not cause and not all(map(may_leave, (each.reply, str(each.code)))):
            cause = "it has held-out text, or a key or a path of this machine"
        if cause:
            leave_out(cause, each)
        else:
            kept.append(each)
        verdicts[each.task, each.code].add(each.verdict.passed)
    for each in kept:
        if verdicts[each.task, each.code] >= {True, False}:
            leave_out("the same code both passed and failed", each)
        else:
            yield each


def _doubt(answer: GradedAnswer) -> str | None:
    row, verdict = answer.row, answer.verdict
    if row.problem_digest != answer.problem.digest:
        return "its problem has changed since, so run the night again"
    if answer.is_discarded:
        return "it was discarded"
    if verdict.passed is None:
        return "it was not graded"
    if (row.finish_reason or "").lower() not in _WHOLE:
        return "it was cut off, refused or otherwise unfinished"
    if verdict.outcome not in ("pass", *_THE_MODELS_OWN):
        return f"its outcome, {verdict.outcome}, may not be the model's fault"
    if answer.code is None:
        return "an earlier release graded it and kept no code, so run a new night"
    if verdict.passed and (verdict.flags or row.transcript_flags):
        return "it passed with an integrity flag"
    return None


def _doubt_of_failure(answer: GradedAnswer) -> str | None:
    if missing_modules([answer.verdict.detail]):
        return "it imports a module that the sandbox lacks"
    if answer.row.form != "response":
        return None
    if answer.reply != cut_at_stop(answer.text, ()):
        return "it failed after a stop string cut it"
    if answer.kind.is_one_file and _n_attempts(answer) > 1:
        return "it failed, but its reply has several attempts"
    return None


def _n_attempts(answer: GradedAnswer) -> int:
    """The blocks that start the function as its signature does. Any may be a whole program."""
    problem, language = answer.problem, answer.kind.language
    blocks = fenced_blocks(without_reasoning(answer.reply) or "")
    if not (name := problem.entry_point.rpartition(".")[2]):
        return sum(block.label in language.fence_labels for block in blocks)
    lines = (line.strip() for line in language.opening(problem).split("\n") if name in line)
    # A docstring's examples name the function too, and those of a comment come before it.
    starts = (line.partition(name)[0] for line in lines)
    start = next((each for each in starts if each[:1].isalpha()), "")
    return sum(start + name in block.code for block in blocks)
