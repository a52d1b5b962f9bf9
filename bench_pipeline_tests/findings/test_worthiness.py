"""Worthiness: every check can fail alone, and a red line always abstains."""

import tomllib
from dataclasses import replace

import pytest
from pydantic import ValidationError

from bench_pipeline.config.file import Config
from bench_pipeline.config.report import RED_LINES
from bench_pipeline.findings.worthiness import Citation, Claim, Facts, Proof, decide

SETTINGS = """
[benchmark]
name = "Test"
start_date = 2026-01-01
[[suite]]
id = "s"
path = "s"
[[entry]]
id = "x"
model = "m"
answers.s = "x"
[publication]
ai_disclosure = "None was used."
[[publication.author]]
name = "Claude Example"
[[report.judgement]]
of = 2026-05-03
by = "A reader"
novel = true
meaningful_advance = true
claims_supported = true
"""
NIGHT = Proof(
    [], dict.fromkeys(["registered", "controlled", "isolated", "covered"]), [], ["our-7b"]
)
CLAIM = Claim("s", 0.1, 30, 30)
FACTS = Facts("2026-05-03", NIGHT, [CLAIM], [Citation("a", "resolved")])


def decided(old="", new="", **facts):
    return decide(
        replace(FACTS, **facts), Config.model_validate(tomllib.loads(SETTINGS.replace(old, new)))
    )


def blocked(name, **more):
    return {"night": NIGHT._replace(blockers=NIGHT.blockers | {name: "why"}, **more)}


def claiming(**changes):
    return {"claims": [CLAIM, CLAIM._replace(**changes)]}


def test_everything_in_order_is_published():
    assert decided().decision == "publish"
    assert "judged" in decided().reasons[0]


@pytest.mark.parametrize(
    "changes, check, red_line",
    [
        ({"night": "it stopped"}, "audited", None),
        (
            {"night": NIGHT._replace(audit_faults=["a rate differs"])},
            "audited",
            "claim_evidence_mismatch",
        ),
        (blocked("registered"), "registered", None),
        (blocked("covered"), "covered", None),
        (blocked("controlled"), "controlled", None),
        (blocked("controlled", uncontrolled=["s"]), "controlled", "unverifiable_benchmark_delta"),
        (blocked("isolated"), "isolated", "unverifiable_benchmark_delta"),
        (claiming(detectable_gap=0.101), "powered", None),
        (claiming(detectable_gap=None), "powered", None),
        (claiming(n_held_out=29), "held_out", None),
        (claiming(n_post_cutoff=29), "post_cutoff", None),
        (claiming(n_post_cutoff=None), "post_cutoff", None),
        (claiming(contaminated=["x"]), "post_cutoff", None),
        ({"citations": [Citation("a", "unchecked", "offline")]}, "citations", None),
        ({"citations": [Citation("a", "unresolved", "404")]}, "citations", None),
        ({"citations": [Citation("a", "mismatch", "other")]}, "citations", "fabricated_citation"),
        ({"old": "None was used.", "new": " "}, "ai_disclosed", None),
        ({"old": '[[publication.author]]\nname = "Claude Example"'}, "authors", None),
        ({"old": "Claude Example", "new": "Claude Opus 4.5"}, "authors", "ai_authorship_forbidden"),
        *(
            ({"old": "Claude Example", "new": name}, "authors", "ai_authorship_forbidden")
            for name in ("Claude (Anthropic)", "OpenAI, ChatGPT")
        ),
        ({"old": "Claude Example", "new": "Our-7B"}, "authors", "ai_authorship_forbidden"),
        ({"old": "novel = true"}, "judged", None),
        ({"old": "novel = true", "new": "novel = false"}, "judged", None),
        ({"subject": "2026-08-03"}, "judged", None),
        (
            {"old": "supported = true", "new": "supported = false"},
            "judged",
            "claim_evidence_mismatch",
        ),
        *(
            ({"old": "novel", "new": f'red_lines = ["{name}"]\nnovel'}, "objection", name)
            for name in RED_LINES
        ),
    ],
)
def test_one_fact_decides(changes, check, red_line):
    decision = decided(**changes)
    assert [(each.name, each.red_line) for each in decision.lacking] == [(check, red_line)]
    assert decision.decision == ("abstain" if red_line else "ask_for_evidence")


def test_a_blank_name_is_no_author():
    with pytest.raises(ValidationError, match="blank"):
        decided("Claude Example", " ")


def test_one_doubt_outweighs_an_approval():
    doubt = '[[report.judgement]]\nof = "2026-05-03"\nby = "Another"\nnovel = false\n[publication]'
    assert decided("[publication]\n", f"{doubt}\n").reasons == [
        "judged: Another did not find that it is new"
    ]


@pytest.mark.parametrize("new", ['of = "2026"', 'of = ""', 'of = 2026-05-03\nred_lines = ["rude"]'])
def test_a_judgement_names_one_subject_and_real_red_lines(new):
    with pytest.raises(ValidationError):
        decided("of = 2026-05-03", new)
