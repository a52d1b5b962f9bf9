import subprocess

import pytest

from bench_pipeline.authoring.importing import PROOFS
from bench_pipeline.corpus.formats import proofs
from bench_pipeline.languages.lean import Lean
from bench_pipeline_tests.support.grading import graded as graded_alone
from bench_pipeline_tests.support.grading import grader_for
from bench_pipeline_tests.support.needs import ISOLATED, need_language
from bench_pipeline_tests.support.projects import cli, write_jsonl
from bench_pipeline_tests.support.sampling import sample
from bench_pipeline_tests.tasks.grading import graded, outcomes

HEADER = "def double (n : Nat) := n + n"
STATEMENT = "theorem doubled (n : Nat) : double n = 2 * n :="
PROOF = "by\n  unfold double\n  omega"
UNCHECKED = """\
import Lean
open Lean in
set_option debug.skipKernelTC true in
run_meta addDecl (.thmDecl {name := `bad, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro})
"""


@pytest.fixture(autouse=True)
def lean():
    need_language("lean")


def problem(folder, header=HEADER, statement=STATEMENT):
    line = {"task_id": "one", "language": "lean", "header": header, "formal_statement": statement}
    return write_jsonl(folder / "proofs.jsonl", [line])


def test_what_lean_accepts_is_not_yet_a_proof(tmp_path):
    forged = {
        "sorryAx": f"{STATEMENT} sorry",
        "axiom all": f"axiom all : False\n{STATEMENT} all.elim",
        "does not prove": f"#exit\n{STATEMENT} rfl",
        "something else": f"macro_rules | `($_ = $_) => `(True)\n{STATEMENT} trivial",
        "states something": f"instance : Mul Nat := ⟨fun _ n => n + n⟩\n{STATEMENT} rfl",
        "meaning of double": f"def double (n : Nat) := 2 * n\n{STATEMENT} rfl",
        "rests on the axiom": f"{STATEMENT} by\n  have h : 2 = 1 + 1 := by native_decide\n  rw [h, Nat.add_mul, Nat.one_mul]; rfl",
        "kernel rejects": f"{UNCHECKED}{STATEMENT} bad.elim",
    }
    for reason, line in graded(tmp_path, problem(tmp_path), "one", forged, key="solution").items():
        assert line["outcome"] == "wrong_answer" and reason in line["detail"], line


def test_a_proof_is_found_in_any_form(tmp_path):
    helper = f"theorem step (n : Nat) : n + n = 2 * n := by omega\n{STATEMENT} step n"
    replies = {
        "after a sketch": f"```lean4\n{STATEMENT} sorry\n```\nIn full:\n```lean4\n{HEADER}\n{STATEMENT} {PROOF}\n```",
        "with a lemma": f"```lean\n{helper}\n```",
        "alone": f"```lean\n{PROOF}\n```",
        "wrong": "```lean\nby rfl\n```",
    }
    lines = graded(tmp_path, problem(tmp_path), "one", replies, key="response")
    assert outcomes(lines) == dict.fromkeys(replies, "pass") | {"wrong": "compile_error"}
    assert "⊢" in lines["wrong"]["log"]


@pytest.mark.parametrize("sandbox", ISOLATED[1:])
def test_a_completion_passes_under_the_other_back_ends(tmp_path, sandbox):
    ((_, task),) = proofs.read(problem(tmp_path))
    with grader_for(sandbox, language=need_language("lean")) as grader:
        assert graded_alone(grader, task, PROOF, "completion", cpu_s=60).outcome == "pass"


def test_a_lake_project_is_the_context_and_a_broken_statement_is_ours(tmp_path):
    (lake := tmp_path / "lake").mkdir()
    (lake / "lakefile.toml").write_text(
        'name = "own"\ndefaultTargets = ["Own"]\n[[lean_lib]]\nname = "Own"\n'
    )
    (lake / "Own.lean").write_text(HEADER)
    subprocess.run(
        [Lean.installed_at(None)[0] / "bin/lake", "build"],
        cwd=lake,
        check=True,
        capture_output=True,
    )
    path = problem(tmp_path, "import Own")
    assert graded(tmp_path, path, "one", {"": PROOF}, "--context", lake, key="completion")[""][
        "passed"
    ]
    assert (
        "statement cannot be checked"
        in cli("grade", path, tmp_path / "answers.jsonl", status=1).stderr
    )


def test_our_own_problems_are_proved_by_their_references():
    problems = [problem for _, problem in proofs.read(PROOFS)]
    assert len(problems) == 10
    with grader_for("local", language=need_language("lean")) as grader:
        for each in sample(problems, 2):
            assert graded_alone(grader, each, each.reference, cpu_s=60).outcome == "pass", each.id
