"""A compiled language from outside the package."""

import shutil
from pathlib import Path

import pytest

from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.languages.registry import Languages
from bench_pipeline.project import Project
from bench_pipeline_tests.support.needs import need_program
from bench_pipeline_tests.support.projects import (
    HEADER,
    cli,
    live,
    recorded,
    run_stages,
    write_jsonl,
)

PROFILE = Path(__file__).with_name("cpp_profile")
RIGHT = "long long triple(long long n) { return 3 * n; }\n"


@pytest.fixture
def project(tmp_path):
    shutil.copytree(PROFILE, tmp_path / "languages/cpp")
    (problem := tmp_path / "suite/a").mkdir(parents=True)
    (problem / "problem.toml").write_text(
        'signature = "triple(n: int) -> int"\nadded_at = 2026-01-01\nprovenance = "model-written"'
    )
    (problem / "statement.md").write_text("Three times `n`.")
    (problem / "reference.cpp").write_text(RIGHT)
    write_jsonl(problem / "cases.jsonl", [{"args": [4], "expected": 12}])
    answers = [
        RIGHT + "int main() { return triple(1); }",
        RIGHT.replace("3 *", ""),
        RIGHT.replace("3", "three"),
    ]
    suite = HEADER.partition("path =")[0] + 'path = "suite"\nlanguage = "cpp"\n'
    (tmp_path / "bench.toml").write_text(
        suite + recorded(tmp_path, "x", [("a", code) for code in answers])
    )
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_doctor_proves_the_profile_and_a_night_uses_it(project):
    need_program("g++")
    assert "15 of 15 self-tests pass" in cli("doctor", "--language", "cpp", cwd=project).stdout
    score = run_stages(project)["x"]
    assert (score["language"], score["n_passed"], score["n_samples"]) == ("cpp", 1, 3)
    query = "SELECT failure_class, line FROM diagnostics JOIN failure_classes USING (entry, failure_class)"
    assert (
        "missing include or unknown name,1"
        in cli("sql", query, "--format", "csv", cwd=project).stdout
    )


def test_the_profile_grades_multipl_e(project):
    need_program("g++")
    tests = "}\nint main() {\n    auto candidate = triple;\n    assert(candidate((4)) == (12));\n    assert(candidate((1)) == (3));\n}\n"
    write_jsonl(
        project / "p.jsonl",
        [{"name": "a", "language": "cpp", "prompt": "long triple(long n) {\n", "tests": tests}],
    )
    write_jsonl(
        project / "a.jsonl",
        [{"task_id": "a", "completion": body} for body in ("return 3 * n;", "return n;")],
    )
    assert "1 pass, 1 wrong_answer" in cli("grade", "p.jsonl", "a.jsonl", cwd=project).stdout


def test_a_toolchain_that_cannot_work_is_not_a_column_of_failures(project):
    need_program("g++")
    edit(project / "languages/cpp/profile.toml", "echo /usr/include", "")
    said = cli("doctor", "--language", "cpp", cwd=project, status=1).stdout
    assert "int goes in" in said and said.count("long long give_back(long long given) {") == 1
    (project / "suite/a/reference.cpp").unlink()
    with pytest.raises(BenchError, match=r"C\+\+ does not work in the sandbox"):
        run_stages(project)


def test_a_missing_toolchain_is_a_message_before_any_spend(project, server, monkeypatch):
    with (project / "bench.toml").open("a") as config:
        config.write(live("paid", server))
    monkeypatch.setenv("BENCH_PIPELINE_CPP", "no-such-g++")
    result = cli("run", cwd=project, status=2)
    assert "no program no-such-g++" in result.stderr and "[language.cpp]" in result.stderr
    assert server.requests == []


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "profile.toml",
            "links_with",
            "link_with",
            "line 7: unknown key 'link_with'. Did you mean 'links_with'",
        ),
        (
            "profile.toml",
            "'^expected'",
            "'(expected'",
            r"line \d+: this is not a regular expression",
        ),
        ("profile.toml", "{{ value }}LL", "{{ value LL", r"line \d+: this is not a Jinja template"),
        ("profile.toml", "{{ value }}LL", "{{ valu }}", "'valu' is undefined"),
        ("calls.j2", "{% endfor %}\n}", "{% end %}\n}", r"calls.j2, line \d+"),
    ],
)
def test_a_mistake_in_a_profile_is_named(project, name, old, new, message):
    edit(project / "languages/cpp" / name, old, new)
    with pytest.raises(InputError, match=message):
        opened = Project.load(project)
        opened.languages["cpp"].check(opened.problems(opened.config.suites[0])[0])


def test_doctor_names_the_setting_that_a_runtime_needs_to_start(tmp_path):
    need_program("javac")
    shutil.copytree(Languages({})["java"].render.folder, folder := tmp_path / "languages/java")
    edit(folder / "profile.toml", "reserved_mb = 4096", "")
    said = cli("doctor", "--language", "java", cwd=tmp_path, status=1).stdout
    assert "Set reserved_mb = 4096" in said


def test_init_starts_a_profile_from_a_shipped_one(tmp_path):
    project = tmp_path / "new"
    need_program("lua")
    cli("init", project, "--language", "luau")
    assert [each.name for each in project.iterdir()] == ["languages"]
    assert cli("doctor", "--language", "luau", cwd=project).stdout.startswith("ok")
    assert "already there" in cli("init", project, "--language", "luau", status=2).stderr
    assert "built in" in cli("init", project, "--language", "python", status=2).stderr
    assert (
        "Did you mean 'rust'"
        in cli("init", project, "--language", "a", "--like", "rst", status=2).stderr
    )


def test_a_profile_spells_calls_and_parameters_its_own_way(project):
    own = """[syntax]\nparameter = "${{ name }}"\ncall = "[{{ name }} {{ args | join(' ') }}]"\n"""
    edit(project / "languages/cpp/profile.toml", "[syntax]\n", own)
    opened = Project.load(project)
    language, (problem,) = opened.languages["cpp"], opened.problems(opened.config.suites[0])
    assert language.example(problem, problem.tests.cases[0]) == "[triple 4LL] == 12LL"
    assert "return [same $given];" in language.echoing(problem, through="same")


def test_doctor_finds_a_failing_statement_that_does_not_compile(tmp_path):
    need_program("lua")
    cli("init", tmp_path, "--language", "luau")
    edit(tmp_path / "languages/luau/profile.toml", 'raises = "error()"', 'raises = "throw x"')
    said = cli("doctor", "--language", "luau", cwd=tmp_path, status=1).stdout
    assert "`syntax.raises` passes" in said and "compile_error" in said
