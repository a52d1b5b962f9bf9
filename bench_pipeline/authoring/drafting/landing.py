"""The suite that drafts land in, on the held-out side, and the problems already there."""

from collections.abc import Iterator
from itertools import count

from bench_pipeline.authoring.drafting.proposals import Proposal
from bench_pipeline.config.file import CONFIG_FILE
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats import native
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits.placement import seeded_side
from bench_pipeline.corpus.splits.rolling import home_of, with_corpus_settings
from bench_pipeline.errors import InputError, abbreviated, unwritable
from bench_pipeline.files import appended_lines, read_text
from bench_pipeline.project import Project

# Which request each draft came of, so that one that a person has deleted does not come back.
_RECORD = ".drafted.jsonl"
# Below this, a group on the held-out side would take long to find.
_LEAST_SHARE = 0.001
_OWN_SUITE = '[[suite]]\nid = "drafted"\npath = "corpus/drafted"\nheld_out = 1\n'


def landing_suite(project: Project, choices: list[Suite]) -> Suite:
    """The one corpus among these that can hold a new problem out, with its shared settings."""
    settled = (with_corpus_settings(each, project.config.suites, project.root) for each in choices)
    able = [e for e in settled if e.format == "native" and (e.held_out or 0) >= _LEAST_SHARE]
    if not able:
        which = f"{choices[0].id!r} is not one" if len(choices) == 1 else "the project has none"
        raise InputError(
            f"drafts need a native suite with held-out problems, and {which}. Set `held_out` "
            f"in a suite of your own, or add this to {CONFIG_FILE}:\n\n{_OWN_SUITE}"
        )
    if len(set(map(home_of, able))) > 1:
        raise InputError(f"give --suite, as one of: {abbreviated([e.id for e in able], 30)}.")
    return able[0]


def landed(suite: Suite) -> dict[str, str]:
    """The ids of earlier drafts, by the digest of their request."""
    records, _ = appended_lines.read(suite.path / _RECORD)
    return {str(each.get("request")): str(each.get("problem")) for each in records}


def land(suite: Suite, proposal: Proposal) -> None:
    """It never writes over a folder that is there."""
    name, files = proposal.problem.id, dict(proposal.files)
    if (group := _held_out_group(suite, name)) != name:
        files[native.SETTINGS_FILE] += f'group = "{group}"  # a name that is held out\n'
    if not (suite.path / name).exists():
        native.write_problem(suite.path / name, files)
    try:
        appended_lines.append(
            suite.path / _RECORD, {"request": proposal.origin.key, "problem": name}
        )
    except OSError as error:
        raise unwritable(suite.path / name, error) from None


def known_problems(project: Project, target: Suite) -> Iterator[Problem]:
    """Those of every suite, drafts too."""
    for suite in {(home_of(e), e.language): e for e in project.config.suites}.values():
        if suite.format != "native":
            yield from project.corpus(suite).written
        elif home_of(suite) != home_of(target) or suite.path.exists():
            drafts = written_drafts(suite)
            if drafts or _n_problems(suite) > len(native.drafts(suite.path)):
                yield from project.corpus(suite, drafts).written


def written_drafts(suite: Suite) -> list[str]:
    """Not those that are still as `corpus add` left them, which cannot be read."""
    drafts = native.drafts(suite.path) if suite.format == "native" else []
    return [name for name in drafts if _is_written(suite, name)]


def _held_out_group(suite: Suite, name: str) -> str:
    """A side is drawn from the name of the group, so a name is chosen for its side."""
    names = (f"{name}-{number}" if number else name for number in count())
    share = suite.held_out or 1
    return next(e for e in names if seeded_side(e, suite.split_seed, share) == "held_out")


def _n_problems(suite: Suite) -> int:
    return len([*suite.path.glob(f"[!._]*/{native.SETTINGS_FILE}")])


def _is_written(suite: Suite, name: str) -> bool:
    files = (suite.path / name / each for each in (native.STATEMENT_FILE, native.CASES_FILE))
    return all(each.is_file() and read_text(each).strip() for each in files)
