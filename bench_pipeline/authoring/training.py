"""The problems that may be trained on."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from bench_pipeline.authoring import leaks
from bench_pipeline.authoring.leaks import Listed
from bench_pipeline.corpus.splits.rolling import Corpus
from bench_pipeline.errors import InputError, abbreviated


def training_set(
    corpora: Sequence[Corpus], suites: Collection[str]
) -> tuple[list[Listed], dict[str, list[str]]]:
    """Those of `suites`, once in each language, and the ids that are left out, by cause."""
    eligible = {
        (corpus.home, problem.id, problem.language): Listed(corpus, problem)
        for corpus in corpora
        if corpus.suite.id in suites
        for problem in corpus.chosen()
        if problem.split == "train"
    }
    if not eligible:
        raise InputError(
            f"no problem of {abbreviated([*suites])} is training-eligible. Split a suite with "
            "`held_out` in bench.toml; held_out = 0 makes all of it eligible."
        )
    listed = leaks.every_problem(corpora)
    telling = {each.key for pair in leaks.twins(listed) if pair.is_leak for each in pair[:2]}
    families = {hidden.problem.family for hidden, _ in leaks.divided_groups(listed)}
    kept, left_out = [], defaultdict(list)
    for each in eligible.values():
        if each.problem.is_disputed:
            left_out["disputed"].append(each.problem.id)
        elif each.key in telling or each.problem.family in families:
            left_out["too close to a held-out problem"].append(each.problem.id)
        else:
            kept.append(each)
    return kept, dict(left_out)
