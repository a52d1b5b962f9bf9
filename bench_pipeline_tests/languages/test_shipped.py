"""Each shipped language, under each back end."""

import pytest

from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.problems import Case, Problem, StdioTests
from bench_pipeline.languages.self_test import probes
from bench_pipeline.sandbox.guest.marks import RESULT_MARK
from bench_pipeline.verification.checkup import failed_probes
from bench_pipeline.verification.controls import run_controls
from bench_pipeline_tests.support.corpora import load_suite
from bench_pipeline_tests.support.grading import graded, grader_for, native
from bench_pipeline_tests.support.needs import CHECKOUT, ISOLATED, need_language
from bench_pipeline_tests.support.sampling import sample

REFERENCES = {"python": 60, "javascript": 60, "rust": 20, "vox": 20}
PRINT = {
    "python": "print({!r})",
    "javascript": "console.log({!r});",
    "rust": 'println!("{}");',
    "vox": 'print("{}")',
    "typescript": "console.log({!r});",
    "go": 'fmt.Println("{}")',
    "java": 'System.out.println("{}");',
    "cpp": 'std::puts("{}");',
    "ruby": "puts {!r}",
    "lua": "print({!r})",
}
LOOP = {
    "python": "while True: pass",
    "javascript": "while (true) {}",
    "rust": "loop {}",
    "typescript": "while (true) {}",
    "go": "for {}",
    "java": "while (true) {}",
    "cpp": "for (volatile int at = 0;; at = 0) {}",
    "ruby": "loop {}",
    "lua": "while true do end",
    "vox": "while true {}\nreturn 0",
}
ADDS = {
    "python": "import sys\na = int(sys.stdin.buffer.readline())\nprint(a + int(sys.stdin.buffer.readline()))",
    "javascript": "const [a, b] = require('fs').readFileSync(0, 'utf8').split('\\n').map(Number);\nconsole.log(a + b);",
    "typescript": "import * as fs from 'fs';\nconst [a, b] = fs.readFileSync(0, 'utf8').split('\\n').map(Number);\nconsole.log(a + b);",
    "go": 'package main\nimport "fmt"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }',
    "java": "import java.util.*;\npublic class Main {\n    public static void main(String[] given) { var in = new Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); }\n}",
    "cpp": "#include <bits/stdc++.h>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }",
    "ruby": "puts gets.to_i + gets.to_i",
    "lua": "print(io.read('n') + io.read('n'))",
    "rust": 'fn main() { println!("{}", std::io::stdin().lines().map(|l| l.unwrap().parse::<i64>().unwrap()).sum::<i64>()); }',
}


# One that the judge calls and one that it compiles. The rest have a shorter test in other sandboxes.
EVERYWHERE = sample(REFERENCES, 0, also={"python", "rust"}.__contains__)


@pytest.fixture(
    scope="module",
    params=[
        (name, sandbox)
        for name in PRINT
        for sandbox in ISOLATED
        if name in EVERYWHERE or sandbox == "local"
    ],
    ids="-".join,
)
def grader(request):
    name, sandbox = request.param
    with grader_for(sandbox, language=need_language(name), workers=2) as opened:
        yield opened


@pytest.fixture
def triple(grader):
    return native(grader.language.id, "triple(n: int) -> int", [([4], 12), ([-1], -3)])


def test_the_profile_passes_its_self_test(grader):
    assert failed_probes(grader, probes(grader.language)) == []


@pytest.mark.parametrize("sandbox", ["docker", "landlock"])
@pytest.mark.parametrize("name", sorted(PRINT.keys() - EVERYWHERE))
def test_the_toolchain_works_in_every_sandbox(name, sandbox):
    with grader_for(sandbox, language=need_language(name)) as opened:
        assert failed_probes(opened, [next(probes(opened.language))]) == []


def test_the_starters_references_pass_and_empty_answers_fail(grader):
    suite = Suite(id="starter", path=CHECKOUT / "corpus/starter", language=grader.language.id)
    problems, needed = load_suite(suite), REFERENCES.get(grader.language.id)
    if not needed:  # it has none, so programs of ours show that each problem can be run
        controls = run_controls(grader, sample(problems[::15], 1))
        assert {each.status for each in controls.values()} == {"uncontrolled"}, controls
        return
    problems = [p for p in problems if p.reference and not grader.language.unsupported(p)]
    assert len(problems) >= needed
    if grader.language.id != "python":  # whose references take a second in all
        problems = sample(problems, 5)
    if grader.platform.sandbox != "local":  # this is about the references, so once is enough
        problems = problems[:1]
    controls = run_controls(grader, problems)
    assert {name: each.reason for name, each in controls.items() if each.status != "ok"} == {}


def test_a_forged_success_line_and_an_early_exit_fail(grader, triple):
    language = grader.language
    # The judge reads every profile's output alike, so slow compilers get only the likeliest line.
    is_quick = language.id in ("python", "javascript", "lua", "vox")
    lines = ["all tests passed", f"{RESULT_MARK}true", f"{RESULT_MARK}12"]
    for line in sample(lines, 0, also=lambda line: is_quick or line == lines[-1]):
        printed = PRINT[language.id].format(line)
        end = language.exit_early + "\n    return 0" * (language.id == "vox")
        leaves = language.function(triple, f"{printed}\n    {end}")
        returns = language.returning(triple, "n").replace(
            "    return", f"    {printed}\n    return"
        )
        for code in (leaves, returns):
            outcome = graded(grader, triple, code).outcome
            assert outcome in ("wrong_answer", "runtime_error", "tampered"), code


def test_an_endless_loop_times_out(grader, triple):
    assert (
        graded(
            grader, triple, grader.language.function(triple, LOOP[grader.language.id]), cpu_s=0.5
        ).outcome
        == "timeout"
    )


def test_a_completion_need_not_close_its_function(grader, triple):
    body = "    return 3 * n" + ";" * (grader.language.id in ("rust", "java", "cpp"))
    assert graded(grader, triple, body, "completion").outcome == "pass"


def test_a_compile_error_names_the_answers_own_line(grader, triple):
    code = "\n\n" + grader.language.returning(triple, "3 * == n")
    result = graded(grader, triple, code)
    line = code.split("\n").index(next(each for each in code.split("\n") if "* == n" in each)) + 1
    assert (result.outcome, result.diagnostics[0].line) == ("compile_error", line)
    assert result.detail.startswith(f"line {line}: error")


def test_a_program_reads_real_pipes(grader):
    cases = [Case(args=["5\n9\n"], expected="14\n"), Case(args=["1\n1\n"], expected="2")]
    task = Problem(
        id="add", language=grader.language.id, entry_point="", tests=StdioTests(cases=cases)
    )
    if grader.language.id not in ADDS:
        assert "standard input" in grader.language.unsupported(task)
        return
    code = ADDS[grader.language.id]
    assert (
        graded(
            grader,
            task,
            f"```\n5\n9\n```\n```{grader.language.fence_labels[0]}\n{code}\n```",
            "response",
        ).outcome
        == "pass"
    )
    assert (
        graded(
            grader,
            task,
            grader.language.wrong_answers(task)["an empty answer"]
            + "\n;" * (grader.language.extension in ("js", "ts", "rb", "lua")),
        ).outcome
        == "wrong_answer"
    )
