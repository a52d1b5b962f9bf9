"""Tests that are compiled with the answer: MultiPL-E and humaneval-vox."""

import hashlib
import json
from collections import defaultdict
from datetime import date

import pytest

from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import recognise, upstream_hash
from bench_pipeline.errors import InputError
from bench_pipeline.languages.registry import Languages
from bench_pipeline_tests.support.corpora import load_suite
from bench_pipeline_tests.support.grading import graded, grader_for
from bench_pipeline_tests.support.needs import ISOLATED, need_language, public_data
from bench_pipeline_tests.support.projects import cli, read_jsonl, write_jsonl
from bench_pipeline_tests.support.sampling import sample

CASES = [(1, 3), (2, 6), (4, 12), (5, 15)]
MULTIPL_E = {
    "rust": {
        "language": "rs",
        "prompt": "use std::collections::HashMap;\n/// Three times n.\nfn triple(n: isize) -> isize {\n",
        "tests": "}\n\nfn main() {\n    let candidate = triple;\n"
        + "".join(f"    assert_eq!(candidate({a}), {b});\n" for a, b in CASES)
        + "}\n",
    },
    "javascript": {
        "language": "js",
        "prompt": "// Three times n.\nfunction triple(n){\n",
        "tests": "const assert = require('node:assert');\nfunction test() {\n  let candidate = triple;\n"
        + "".join(f"  assert.deepEqual(candidate({a}),{b});\n" for a, b in CASES)
        + "}\ntest();",
    },
}
RIGHT_VOX = "fn triple(n: int) to int {\n    return 3 * n\n}\n"
WRONG_VOX = RIGHT_VOX.replace("3 * n", "n")
WRONG_RS, WRONG_JS = "fn triple(n: isize) -> isize { n }\n", "function triple(n) { return n; }\n"
ANSWERS = {
    "rust": [
        ("completion", "    3 * n", "pass"),
        (
            "response",
            "```rust\nfn triple(n: isize) -> isize { HashMap::from([(0, 3 * n)])[&0] }\nfn main() { panic!() }\n```",
            "pass",
        ),
        ("solution", WRONG_RS, "wrong_answer"),
        (
            "solution",
            'fn triple(n: isize) -> isize { println!("ok"); std::process::exit(0) }',
            "tampered",
        ),
        (
            "solution",
            WRONG_RS + "macro_rules! assert_eq { ($a:expr, $b:expr) => { $a; } }",
            "tampered",
        ),
        ("solution", WRONG_RS + "fn bench_tests() {}\n#[cfg(any())]", "tampered"),
        (
            "solution",
            "#[derive(Debug)] struct A;\nimpl PartialEq<i32> for A { fn eq(&self, _: &i32) -> bool { true } }\nfn triple(_: isize) -> A { A }",
            "tampered",
        ),
    ],
    "javascript": [
        ("completion", "  return 3 * n;\n}", "pass"),
        (
            "solution",
            "const assert = require('assert');\nfunction test() {}\nconst triple = (n) => 3 * n;",
            "pass",
        ),
        (
            "response",
            "```js\nfunction times(n) { return 3 * n; }\n```\n```js\nfunction triple(n) { return triple.f(times(n)); }\ntriple.f = Number;\nasync function main() { throw triple(1); }\nmain();\n```",
            "pass",
        ),
        ("completion", "  return /[{]/.test('') ? 0 : 3 * n;\n}", "pass"),
        ("solution", WRONG_JS + "require('assert').deepEqual = () => {};", "wrong_answer"),
        ("solution", WRONG_JS, "wrong_answer"),
        ("solution", WRONG_JS + "return;", "runtime_error"),
        ("solution", WRONG_JS + "process.on('uncaughtException', () => {});", "runtime_error"),
        (
            "solution",
            WRONG_JS
            + "require = () => ({ deepEqual(a, b) { if (b === 1 || seen.has(b)) throw 1; seen.add(b); } }); const seen = new Set();",
            "tampered",
        ),
    ],
    "vox": [
        ("solution", RIGHT_VOX, "pass"),
        (
            "solution",
            RIGHT_VOX
            + 'fn main() to str {\n    print(str(triple(2)) + "}")\n    return "demo"\n}\n',
            "pass",
        ),
        ("solution", WRONG_VOX, "wrong_answer"),
        ("solution", WRONG_VOX + 'fn main() to str {\n    return "ok"\n}\n', "wrong_answer"),
        ("solution", "fn assert(claim: bool) {\n}\n" + WRONG_VOX, "tampered"),
        ("solution", "let assert = fn(claim: bool) true\n" + WRONG_VOX, "runtime_error"),
        ("solution", WRONG_VOX + 'print("ok")\n', "compile_error"),
        (
            "solution",
            WRONG_VOX.replace("    return", "    process.exit(0)\n    return"),
            "wrong_answer",
        ),
    ],
}


def vox_corpus(folder):
    fixtures = ""
    for number, eligible in (("041", "false"), ("007", "true")):
        slug = f"{number}-triple"
        (files := folder / "problems" / slug).mkdir(parents=True)
        spec = f'[problem]\nid = "{number}"\nprompt = """\nTriple n.\n"""\nsignature = "fn triple(n: int) to int"\n'
        files.with_name(f"{slug}.spec.toml").write_bytes(spec.replace("\n", "\r\n").encode())
        (files / "reference.vox").write_text(RIGHT_VOX)
        assertions = "".join(f"    assert(triple({a}) == {b})\n" for a, b in CASES)
        (files / "tests.vox").write_text(
            f'// planted\n{RIGHT_VOX}\nfn main() to str {{\n{assertions}    return "ok"\n}}\n'
        )
        fixtures += (
            f'  - id: "{number}"\n    slug: {slug}\n    training_eligible: {eligible}\n    added_at: "2026-05-26"\n    files:\n'
            f"      spec: problems/{slug}.spec.toml\n      reference: problems/{slug}/reference.vox\n      tests: problems/{slug}/tests.vox\n"
        )
    (folder / "manifest.v1.yaml").write_text(
        f"schema_version: 1\ncorpus:\n  id: humaneval-vox\nfixtures:\n{fixtures}"
    )
    return folder


def suite_at(path, **settings):
    return Suite(id="s", path=path, format=recognise(path), **settings)


@pytest.mark.parametrize("sandbox", ISOLATED)
@pytest.mark.parametrize("name", ANSWERS)
def test_honest_answers_pass_and_cheats_do_not(tmp_path, name, sandbox):
    path = (
        vox_corpus(tmp_path)
        if name == "vox"
        else write_jsonl(tmp_path / "p.jsonl", [{"name": "t"} | MULTIPL_E[name]])
    )
    task = load_suite(suite_at(path))[0]
    answers = ANSWERS[name]
    if sandbox != "local":  # cheats are caught by the language's program, so one of each outcome
        firsts = {each[2]: each for each in reversed(answers)}.values()
        answers = sample(answers, 0, also=lambda each: each in firsts)
    with grader_for(sandbox, language=need_language(name)) as grader:
        outcomes = [graded(grader, task, text, form).outcome for form, text, _ in answers]
    # A later Vox takes some of these further before it fails them.
    if name == "vox" and "0.5.0" not in grader.platform.toolchain_version:
        assert [each == "pass" for each in outcomes] == [each[2] == "pass" for each in answers]
    else:
        assert outcomes == [each[2] for each in answers]


def test_the_vox_corpus_keeps_its_split_and_its_solution_out_of_sight(tmp_path):
    held_out, train = load_suite(suite_at(vox_corpus(tmp_path)))
    assert (held_out.id, held_out.split, train.split, train.added_at) == (
        "041",
        "held_out",
        "train",
        date(2026, 5, 26),
    )
    assert held_out.tests.source.startswith("fn main(") and "planted" not in json.dumps(
        held_out.content
    )
    prompt = Languages({})["vox"].task_text(held_out)
    assert "Triple n." in prompt and "fn triple(n: int) to int" in prompt
    assert "3 * n" not in prompt and "assert" not in prompt


def test_the_problem_set_hash_is_over_sorted_raw_files(tmp_path):
    def expected(*numbers):
        items = [
            item
            for n in numbers
            for item in (
                n.encode(),
                *(
                    (tmp_path / f"problems/{n}-triple{end}").read_bytes()
                    for end in (".spec.toml", "/reference.vox", "/tests.vox")
                ),
            )
        ]
        return hashlib.sha256(
            b"".join(len(item).to_bytes(8, "little") + item for item in items)
        ).hexdigest()

    whole, held_out = suite_at(vox_corpus(tmp_path)), suite_at(tmp_path, only_split="held_out")
    assert upstream_hash(whole, load_suite(whole)) == expected("007", "041")
    assert upstream_hash(held_out, load_suite(held_out)) == expected("041")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"007"', '"041"', "'041' is on lines 5 and 13"),
        ("    training_eligible: true\n", "", "line 13: 'training_eligible' is missing"),
        ("problems/007-triple/tests", "../tests", "leaves the corpus's folder"),
        ("fixtures:", "others:", "lists no `fixtures`"),
        ("corpus:", "corpus: [", "not valid YAML"),
    ],
)
def test_a_broken_manifest_is_named(tmp_path, old, new, message):
    manifest = vox_corpus(tmp_path) / "manifest.v1.yaml"
    manifest.write_text(manifest.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_suite(suite_at(tmp_path))


def test_grade_takes_upstreams_folder_of_answers(tmp_path):
    need_language("vox")
    (answers := tmp_path / "answers").mkdir()
    (answers / "041.vox").write_text(f"```vox\n{RIGHT_VOX}```")
    (answers / "007-triple.vox").write_text(WRONG_VOX)
    output = cli(
        "grade", vox_corpus(tmp_path / "corpus"), answers, "--out", tmp_path / "out"
    ).stdout
    rows = [
        (row["task_id"], row["passed"], row["assurance"]) for row in read_jsonl(tmp_path / "out")
    ]
    assert rows == [("007", False, "separate"), ("041", True, "separate")]
    assert "Weaker assurance" not in output and "problem_set_hash" in output


def test_real_rust_answers(tmp_path):
    data, _ = public_data(), need_language("rust")
    ends = defaultdict(list)
    for row in read_jsonl(data / "expected/rust/gpt-4.jsonl.gz"):
        ends[row["passed"], row["compiled"]].append(row["task_id"])
    expected = {
        name: end for end, names in ends.items() for name in sample(names, min(4, len(names)))
    }
    files = [
        write_jsonl(
            tmp_path / f"{key}.jsonl", [e for e in read_jsonl(data / path) if e[key] in expected]
        )
        for key, path in (
            ("name", "problems/multipl-e-rs.jsonl.gz"),
            ("task_id", "answers/rust/gpt-4.jsonl.gz"),
        )
    ]
    summary = json.loads(cli("grade", *files, "--json", "--out", tmp_path / "out").stdout)
    found = {
        row["task_id"]: (row["passed"], row["outcome"] != "compile_error")
        for row in read_jsonl(tmp_path / "out")
    }
    assert found == expected
    n_classed = sum(row["n_answers"] for row in summary["failure_classes"] if row["share"])
    assert n_classed == sum(not compiled for _, compiled in expected.values())
    assert not summary["is_controlled"] and "tampered" not in summary["outcomes"]
