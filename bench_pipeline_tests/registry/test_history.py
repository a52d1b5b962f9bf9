"""The pipeline and the audit each read the log in their own way, and must agree."""

import json
import random
from dataclasses import asdict, replace
from datetime import date

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from bench_pipeline.bundles import bundle
from bench_pipeline.digests import canonical, text_digest
from bench_pipeline.errors import BenchError
from bench_pipeline.project import Project
from bench_pipeline.recompute import folder, history
from bench_pipeline.registry.amendments import amendment_in_words
from bench_pipeline.registry.groups import groups_of
from bench_pipeline.registry.history import REPLACED, SUITE_REMOVED
from bench_pipeline.registry.log import LOG_FILE, Log, append, read_log
from bench_pipeline.registry.method import plan_of
from bench_pipeline.registry.records import (
    DECLARED,
    LastScore,
    RegisteredEntry,
    RegisteredLanguage,
    RegisteredProblem,
    RegisteredSuite,
    RegistrationTerms,
    ResultsSoFar,
    WithdrawalTerms,
)
from bench_pipeline_tests.support.registered import three_entries

KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
DAYS = [date(2026, 1, 1), date(2026, 2, 1)]


@pytest.fixture
def plan(tmp_path):
    return plan_of(Project.load(three_entries(tmp_path)).config)


def a_suite(rng, name):
    problems = [
        RegisteredProblem(
            problem_id=each,
            commitment=each + rng.choice("0001"),
            split=rng.choice(["train", "held_out", None]),
            retired_on=rng.choice([None, *DAYS]),
            frozen_splits=rng.choice([[], [], [], ["q1"]]),
            is_regression=rng.random() < 0.1,
            is_late=False,
        )
        for each in rng.sample("abcdefghijkl", rng.randint(1, 12))
    ]
    language = RegisteredLanguage(**{each: rng.choice([None, "0"]) for each in history.LANGUAGE})
    groups = groups_of((each.problem_id, rng.choice([None, "A", "m"])) for each in problems)
    later = rng.choice([{}, *[{"language": language, "groups": groups}] * 3])
    return RegisteredSuite(
        suite=name, commitment="", problems=problems, retired=["a", "b"], **later
    )


def an_entry(rng, log, suite, name):
    config, answers = rng.choice("001"), rng.choice([None, "0", "1", "2"])
    shorter = [key[3] for key in log.entries if key[:3] == (name, suite, config)]
    return RegisteredEntry(
        training_cutoff=rng.choice([None, *DAYS]),
        base=None,
        conflict_of_interest=rng.choice([None, "Ours."]),
        submitted_by=rng.choice([None, "Lab"]),
        samples=rng.choice([1, 5]),
        refresh=rng.choice(["never", "weekly"]),
        budget_usd=rng.choice([None, 2.0]),
        entry=name,
        harness="recorded",
        model="m",
        suite=suite,
        config_digest=config,
        answers_digest=answers,
        extends=rng.choice([None, *shorter]) if answers not in shorter else None,
        is_late=rng.random() < 0.3,
    )


def longer(rng, root, log, plan):
    """With one more made-up record, which has a time of its own."""
    if log and rng.random() < 0.25:
        terms = WithdrawalTerms(entry=rng.choice("xyz"), reason="It lost.")
    else:
        suites = rng.sample(["s", "t", "u"], rng.randint(1, 3))
        terms = RegistrationTerms(
            benchmark="Test",
            hypothesis=rng.choice([None, "x wins."]),
            plan=replace(plan, seed=rng.choice([0, 1]), k=rng.choice([[1], [1, 3]])),
            suites=[a_suite(rng, name) for name in suites],
            entries=[an_entry(rng, log, s, name) for s in suites for name in rng.sample("xyz", 2)],
            nights=rng.choice([None, DAYS[:1], DAYS]),
        )
    scores = [
        LastScore(**key._asdict(), last_run_date=rng.choice(DAYS), last_pass_at_1=rng.random())
        for key in log.entries
        if rng.random() < 0.3
    ]
    results = ResultsSoFar(
        has_results=bool(scores),
        last_scores=scores,
        nights_with_results=rng.choice([None, [], DAYS]),
    )
    signed = json.loads(append(root, log, terms, results, KEY).lines[-1])
    return log.with_line(canonical(signed | {"signed_at": f"time {len(log)}"}))


def test_the_two_readings_of_a_log_agree(tmp_path, plan):
    changes, reasons, n_extended = set(), set(), 0
    for rng in map(random.Random, range(25)):
        log = Log()
        for _ in range(6):
            log = longer(rng, tmp_path, log, plan)
        documents = [*map(json.loads, log.lines)]
        ours = [(key, json.loads(canonical(asdict(each)))) for key, each in log.entries.items()]
        assert ours == [*history.logged_entries(documents).items()]
        theirs = history.amendments_of(documents)
        assert [*map(asdict, log.amendments)] == theirs
        assert [*map(amendment_in_words, log.amendments)] == [
            *map(history.amendment_in_words, theirs)
        ]
        changes |= {each.change for each in log.amendments}
        reasons |= {each.withdrawn_reason for each in log.entries.values()}
        n_extended += sum(bool(each.extends) for each in log.entries.values())
    assert len(changes) == 10 + len(DECLARED) and n_extended, "the logs must have every case"
    assert reasons == {None, REPLACED, SUITE_REMOVED, "It lost."}


def test_a_night_whose_record_is_gone_says_how_to_restore_it(tmp_path, plan):
    with pytest.raises(BenchError, match=r"has lost the record 0123.*Restore it"):
        longer(random.Random(0), tmp_path, Log(), plan).up_to("0123")


def test_the_two_agree_on_the_format():
    assert DECLARED == history.DECLARED
    assert (bundle.FORMAT_VERSION, bundle.MAX_BYTES) == (
        folder.FORMAT_VERSION,
        folder.MAX_BUNDLE_BYTES,
    )


def test_a_record_is_kept_as_it_was_signed_and_must_have_its_form(tmp_path, plan):
    def write(body):
        text = canonical(body)
        seal = {"id": text_digest(text), "signature": KEY.sign(text.encode()).hex()}
        (tmp_path / LOG_FILE).write_text(f"{canonical(body | seal)}\n")

    body = json.loads(longer(random.Random(0), tmp_path, Log(), plan).lines[0])
    del body["id"], body["signature"]
    write(body | {"unknown": 1, "plan": body["plan"] | {"budget_usd": 5}})
    assert read_log(tmp_path, []).text == (tmp_path / LOG_FILE).read_text()
    write(body | {"entries": None})
    with pytest.raises(BenchError, match="line 1: the record does not have the expected form"):
        read_log(tmp_path, [])
