"""An input just past each limit, and the command that reads it. Each is small on disk."""

import base64
import gzip
import json
import pickle
import zipfile
import zlib

import pyarrow as pa
import pyarrow.parquet as pq

from bench_pipeline import limits
from bench_pipeline.manuscript import slots
from bench_pipeline_tests.support.boards import made_up_project, write_night
from bench_pipeline_tests.support.corpora import native_problem
from bench_pipeline_tests.support.projects import GOOD, task, write_jsonl

CASES = {}
HEADER = "entry,problem_id,passed\n"
ANSWER = json.dumps({"task_id": "a", "solution": GOOD})
MEGABYTE = 1_000_000


def case(limit_name):
    """`limit_name` is as in bench_pipeline.limits, such as ANSWERS.lines."""

    def register(build):
        CASES[build.__name__] = limit_name, build
        return build

    return register


def limit_named(name):
    kind, _, part = name.partition(".")
    return getattr(getattr(limits, kind), part) if part else getattr(limits, kind)


def repeated(path, text, times, before="", after=""):
    """Gzip files may be joined, so one block is compressed and then written many times."""
    in_block = max(1, MEGABYTE // len(text))
    blocks, rest = divmod(times, in_block)
    start, block, end = (
        gzip.compress(each.encode()) for each in (before, text * in_block, text * rest + after)
    )
    path.write_bytes(start + block * blocks + end)
    return path


def written(path, text):
    path.write_text(text)
    return path


def grading(folder, problems=None, answers=None):
    problems = problems or write_jsonl(folder / "tasks.jsonl", [task("a")])
    return ["grade", problems, answers or written(folder / "answers.jsonl", ANSWER)]


def running(folder, settings):
    written(folder / "bench.toml", settings)
    return ["run", "--project", folder]


def ranking(folder, table):
    pq.write_table(pa.table(table), folder / "r.parquet", store_schema=False)
    return ["rank", folder / "r.parquet"]


def megabyte_line(record):
    return json.dumps(record | {"unused": " " * MEGABYTE}) + "\n"


def contest(n_bytes):
    tests = base64.b64encode(zlib.compress(pickle.dumps(" " * n_bytes), 1)).decode()
    known = {"question_id": "a", "question_content": "", "contest_date": "2026-01-01"}
    return json.dumps(known | {"public_test_cases": "[]", "private_test_cases": tests}) + "\n"


@case("SETTINGS")
def long_toml(folder, most):
    return running(folder, "#" * (most + 1))


@case("SETTINGS")
def long_yaml(folder, most):
    return grading(folder, written(folder / "manifest.v1.yaml", "#" * (most + 1)))


@case("NESTING")
def toml_key_of_many_parts(folder, most):
    return running(folder, "a." * 400_000 + "a = 1")


@case("NESTING")
def deep_toml(folder, most):
    return running(folder, "a = " + "[" * (most + 1) + "]" * (most + 1))


@case("NESTING")
def bottomless_toml(folder, most):
    return running(folder, "a = " + "{a = " * 100_000)


@case("TOML_DIGITS")
def huge_number_in_toml(folder, most):
    return running(folder, "a = 0x" + "f" * 500_000)


@case("TEXT")
def long_statement(folder, most):
    with (native_problem(folder / "suite", "a") / "statement.md").open("a") as file:
        file.truncate(most + 1)
    return grading(folder, folder / "suite")


@case("NATIVE_SUITE")
def large_native_suite(folder, most):
    for number in range(20):
        with (native_problem(folder / "suite", f"p{number}") / "statement.md").open("a") as file:
            file.truncate(most // 20)
    return grading(folder, folder / "suite")


@case("PROBLEMS.size")
def large_problems(folder, most):
    return grading(folder, repeated(folder / "p.gz", megabyte_line(task("a")), most // MEGABYTE))


@case("PROBLEMS.lines")
def many_problems(folder, most):
    return grading(folder, repeated(folder / "p.gz", json.dumps(task("a")) + "\n", most + 1))


@case("PROBLEMS.line")
def long_problem(folder, most):
    return grading(folder, repeated(folder / "p.gz", "x", most + 1))


@case("JSON_VALUES")
def line_of_tiny_values(folder, most):
    return grading(folder, repeated(folder / "p.gz", "{},", 2 * most, '{"a": [', "{}]}"))


@case("LIVECODEBENCH.size")
def large_livecodebench(folder, most):
    with written(folder / "p.jsonl", '{"question_id": "a"}').open("a") as file:
        file.truncate(most + 1)
    return grading(folder, folder / "p.jsonl")


@case("GZIP")
def gzip_that_expands_far(folder, most):
    line = megabyte_line({"question_id": "a"})
    return grading(folder, repeated(folder / "p.gz", line, most // MEGABYTE))


@case("LIVECODEBENCH.lines")
def many_contests(folder, most):
    return grading(folder, repeated(folder / "p.gz", '{"question_id": "a"}\n', most + 1))


@case("LIVECODEBENCH.line")
def long_contest(folder, most):
    return grading(folder, repeated(folder / "p.gz", "x", most, '{"question_id": "'))


@case("PACKED_TESTS")
def packed_tests(folder, most):
    return grading(folder, written(folder / "p.jsonl", contest(most)))


@case("ALL_PACKED_TESTS")
def packed_tests_together(folder, most):
    return grading(folder, written(folder / "p.jsonl", contest(most // 100) * 100))


@case("ANSWERS.size")
def large_answers(folder, most):
    line = megabyte_line(json.loads(ANSWER))
    return grading(folder, answers=repeated(folder / "a.gz", line, most // MEGABYTE))


@case("ANSWERS.size")
def large_folder_of_answers(folder, most):
    (answers := folder / "answers").mkdir()
    line = megabyte_line({"name": "a", "completions": []})
    for name in "ab":
        repeated(answers / f"{name}.json.gz", line, most // MEGABYTE // 2)
    return grading(folder, answers=answers)


@case("ANSWERS.lines")
def millions_of_tiny_answers(folder, most):
    return grading(folder, answers=repeated(folder / "a.gz", ANSWER + "\n", 5 * most))


@case("ANSWERS.lines")
def only_blank_lines(folder, most):
    return grading(folder, answers=repeated(folder / "a.gz", "\n", 1000 * most))


@case("ANSWERS.line")
def long_answer(folder, most):
    return grading(folder, answers=repeated(folder / "a.gz", "x", most + 1))


@case("NESTING")
def deep_json(folder, most):
    line = ANSWER[:-1] + ', "a": ' + "[" * (most + 1) + "]" * (most + 1) + "}"
    return grading(folder, answers=written(folder / "a.jsonl", line))


@case("NESTING")
def bottomless_json(folder, most):
    return ["rank", written(folder / "log.json", '{"a":' * MEGABYTE)]


@case("JSON_DIGITS")
def huge_number_in_json(folder, most):
    return grading(folder, answers=written(folder / "a.jsonl", '{"a": ' + "9" * (most + 1) + "}"))


@case("RESULTS.size")
def large_results(folder, most):
    return ["rank", repeated(folder / "r.jsonl.gz", megabyte_line({}), most // MEGABYTE)]


@case("RESULTS.lines")
def millions_of_tiny_rows(folder, most):
    return ["rank", repeated(folder / "r.csv.gz", "e,p,1\n", most, HEADER)]


@case("RESULTS.line")
def long_result(folder, most):
    return ["rank", repeated(folder / "r.jsonl.gz", "x", most + 1)]


@case("TEXT")
def large_csv(folder, most):
    return ["rank", repeated(folder / "r.csv.gz", f"e,{'p' * 995},1\n", most // 1000, HEADER)]


@case("CSV_CELL")
def huge_cell(folder, most):
    return ["rank", repeated(folder / "r.csv.gz", "x", most + 1, HEADER + "e,p,")]


@case("COLUMNS")
def wide_csv(folder, most):
    return ["rank", written(folder / "r.csv", HEADER.strip() + ",x" * MEGABYTE)]


@case("COLUMNS")
def a_new_key_on_each_line(folder, most):
    return [
        "rank",
        write_jsonl(folder / "r.jsonl", ({"entry": "e", f"k{n}": 1} for n in range(most + 1))),
    ]


@case("CELLS")
def short_rows_under_a_wide_header(folder, most):
    first = HEADER.strip() + "".join(f",c{n}" for n in range(997)) + "\ne,p" + ",1" * 998 + "\n"
    return ["rank", written(folder / "r.csv", first + "e,p,1\n" * (most // 1000))]


@case("ENTRIES")
def many_entries(folder, most):
    rows = "".join(f"e{n},p,1\n" for n in range(most + 1))
    return ["rank", written(folder / "r.csv", HEADER + rows)]


@case("ENTRY_PROBLEMS")
def a_new_problem_on_each_row(folder, most):
    rows = "".join(f"e{n % 250},p{n},1\n" for n in range(most // 250 + 1))
    return ["rank", written(folder / "r.csv", HEADER + rows)]


@case("ROWS")
def long_parquet(folder, most):
    return ranking(folder, {"passed": pa.repeat(True, most + 1)})


@case("CELLS")
def parquet_with_one_huge_list(folder, most):
    return ranking(folder, {"a": pa.ListArray.from_arrays([0, most + 1], pa.nulls(most + 1))})


@case("EXPANDED_PARQUET")
def parquet_that_repeats_a_long_text(folder, most):
    texts = pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000), ["x" * (most // 1000)])
    return ranking(folder, {"entry": texts})


@case("EXPANDED_WORKBOOK")
def workbook_that_expands(folder, most):
    with (
        zipfile.ZipFile(folder / "r.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(101):
            sheet.write(b" " * (most // 100))
    return ["rank", folder / "r.xlsx"]


@case("INSPECT_SUMMARIES")
def large_inspect_log(folder, most):
    with zipfile.ZipFile(folder / "a.eval", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", "{}")
        archive.writestr("summaries.json", " " * (most + 1))
    return ["rank", folder / "a.eval"]


def after_a_night(folder, *command):
    write_night(made_up_project(folder, {"a": ""}), {"a": "1 0"})
    return [*command, "--project", folder, "--out", folder / "out"]


@case("BIBLIOGRAPHY")
def large_bibliography(folder, most):
    written(folder / "references.bib", "%" * (most + 1))
    return after_a_night(folder, "report")


@case("SLOT")
def long_introduction(folder, most):
    (folder / "out").mkdir()
    written(folder / "out/manuscript.md", slots.marked("introduction", "x" * (most + 1)))
    return after_a_night(folder, "report")


@case("REPORT")
def large_report(folder, most):
    for name in ("report.json", "manuscript.md", "arxiv.tar.gz"):
        with (folder / name).open("w") as file:
            file.truncate(most // 2)
    return after_a_night(folder, "publish", "zenodo", "--report", folder)
