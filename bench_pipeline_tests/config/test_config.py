import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.project import Project
from bench_pipeline_tests.support.projects import HEADER

CLEAN = (
    HEADER
    + """
[[entry]]
id = "first"
model = "m"
answers = { tiny = "first.jsonl" }

[[entry]]
id = "second"
model = "m"
provider = "openai-compatible"
base_url = "http://127.0.0.1:1/v1"
temperature = 0.5
"""
)


def load(folder, text):
    (folder / "bench.toml").write_bytes(text.encode())
    return Project.load(folder)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("temperature", "temprature", 21, "unknown key 'temprature'. Did you mean 'temperature'?"),
        ("[benchmark]", "[benchmarks]", 1, "Did you mean 'benchmark'?"),
        ("[[suite]]", "[suite]", 6, "write [[suite]]"),
        ('"second"', '"GPT 4"', 17, "such as 'gpt-4'"),
        ('"second"', '"first"', 17, "'first' is used twice"),
        ("{ tiny", "{ tinny", 14, "Did you mean 'tiny'?"),
        ('"humaneval"', '"human-eval"', 9, "Did you mean 'humaneval'?"),
        ("0.5", '"hot"', 21, "'temperature' is 'hot'"),
        ("0.5", "0,5", 21, "not valid TOML"),
        ("2026-05-01", '"1 May"', 3, "year-month-day"),
        ("k = [1, 3]", "k = [0]", 4, "greater than or equal to 1"),
        ('name = "Test"\n', "", 1, "'name' is missing"),
        ('provider = "openai-compatible"\n', "", 16, "needs either `answers`"),
        ("http://", "", 20, "write the URL like"),
        (":1/v1", ":PORT/v1", 20, "write the URL like"),
    ],
)
def test_a_mistake_gets_its_line_and_a_fix(tmp_path, old, new, line, message):
    with pytest.raises(InputError) as raised:
        load(tmp_path, CLEAN.replace(old, new))
    assert f"bench.toml, line {line}: " in str(raised.value) and message in str(raised.value)


def test_a_key_given_by_mistake_is_not_repeated(tmp_path):
    with pytest.raises(InputError, match="name of an environment variable") as raised:
        load(tmp_path, CLEAN + 'api_key_env = "sk-secret"')
    assert "sk-secret" not in str(raised.value)


def test_a_file_saved_on_windows_reads_the_same_and_paths_start_beside_it(tmp_path):
    clean = load(tmp_path, CLEAN).config
    assert (
        load(
            tmp_path, "\ufeff" + CLEAN.replace("\n", "\r\n").replace("humaneval", "HumanEval")
        ).config
        == clean
    )
    assert clean.suites[0].path == tmp_path / "tasks.jsonl"


@pytest.mark.parametrize(
    ("day", "message"),
    [("2026-04-30", "line 3"), ("2999-01-01", "has not come yet"), ("3/5/26", "not a date")],
)
def test_a_run_date_must_be_a_partition(tmp_path, day, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, CLEAN).run_date(day)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('[publish]\nlicense = "MIT"', "unknown key 'license'.*'publication' has that key"),
        ("training_cutoff = 01/02/2026", "Write a date as year-month-day"),
        ("training_cutoff = 2026-1-2", "Write a date as year-month-day"),
    ],
)
def test_a_misplaced_key_and_a_misspelt_date_name_their_fix(tmp_path, line, advice):
    with pytest.raises(InputError, match=advice):
        load(tmp_path, f"{CLEAN}{line}\n")


def test_the_settings_file_is_not_taken_for_its_folder(tmp_path):
    load(tmp_path, CLEAN)
    with pytest.raises(InputError, match="Give the folder that holds"):
        Project.load(tmp_path / "bench.toml")
