"""Reading a report as a stranger would, and checking it against its bundle without our code."""

import gzip
import io
import json
import re
import subprocess
import tarfile
from collections import Counter

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bench_pipeline.project import Project
from bench_pipeline_tests.support.needs import need_program, public_data
from bench_pipeline_tests.support.projects import read_jsonl, write_jsonl

MARKER = "zq7marker"
NUMBER = re.compile(r"(?<![\w.@-])(?:\d{4}-\d\d-\d\d|\d+(?:[,.]\d+)*)(?![\w-]|\.\d)")


def humaneval_project(folder, names=None):
    """A quarter is held out, with a marker in each of those problems and in every answer to one."""
    data = public_data()
    files = [*(data / "answers/completions").glob("*.jsonl"), *(data / "answers/chat").iterdir()]
    answers = {path.name.partition(".jsonl")[0]: path for path in sorted(files)}
    tasks = read_jsonl(data / "problems/HumanEval.jsonl.gz")
    write_jsonl(folder / "tasks.jsonl", tasks)
    (folder / "bench.toml").write_text(
        '[benchmark]\nname = "HumanEval"\nstart_date = 2026-01-01\nk = [1, 5]\n'
        '[[suite]]\nid = "humaneval"\nformat = "humaneval"\npath = "tasks.jsonl"\nheld_out = 0.25\n'
        + "".join(
            f'[[entry]]\nid = "{name}"\nmodel = "{name}"\nanswers.humaneval = "{name}.jsonl"\n'
            for name in names or answers
        )
    )
    project = Project.load(folder)
    held = {
        each.id for each in project.problems(project.config.suites[0]) if each.split == "held_out"
    }

    def marked(rows, *keys):
        return [
            row
            | {
                key: f"{row[key]}\n# {MARKER}\n"
                for key in keys
                if key in row and row["task_id"] in held
            }
            for row in rows
        ]

    write_jsonl(folder / "tasks.jsonl", marked(tasks, "prompt", "canonical_solution", "test"))
    for name in names or answers:
        write_jsonl(
            folder / f"{name}.jsonl", marked(read_jsonl(answers[name]), "completion", "response")
        )
    return folder


def unpacked(folder):
    with tarfile.open(folder / "arxiv.tar.gz") as archive:
        return {each.name: archive.extractfile(each).read() for each in archive}


def every_byte(folder):
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    return b"".join([*files, gzip.decompress((folder / "arxiv.tar.gz").read_bytes())])


def compiled(folder, scratch):
    """The text of the PDF that the package alone gives."""
    with tarfile.open(fileobj=io.BytesIO((folder / "arxiv.tar.gz").read_bytes())) as archive:
        archive.extractall(scratch, filter="data")
    command = [need_program("pdflatex"), "-no-shell-escape", "-halt-on-error", "manuscript.tex"]
    for _ in range(2):
        done = subprocess.run(command, cwd=scratch, capture_output=True, stdin=subprocess.DEVNULL)
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log[-1500:]
    assert not re.findall(r"Overfull.*|.*undefined.*", log)
    command = [need_program("pdftotext"), "-raw", "manuscript.pdf", "-"]
    return subprocess.run(command, cwd=scratch, capture_output=True, check=True).stdout.decode()


def rendered(folder):
    return SyntaxTreeNode(
        MarkdownIt().enable("table").parse((folder / "manuscript.md").read_text())
    )


def text_of(node):
    return "".join(each.content for each in node.walk() if each.type == "text")


def check_numbers(folder):
    """Returns how many numbers it compared. Each table cell must be its own row's in the bundle."""
    bundle = _Expected(
        {name[4:]: data for name, data in unpacked(folder).items() if name.startswith("anc/")}
    )
    nodes, compared = rendered(folder).children, 0
    for before, node in zip([None, *nodes], nodes, strict=False):
        if node.type == "table":
            head, *rows = (
                [text_of(cell) for cell in row.children]
                for part in node.children
                for row in part.children
            )
            for row in (dict(zip(head, each, strict=True)) for each in rows):
                expected = bundle.row(text_of(before), row)
                numeric = {title: cell for title, cell in row.items() if NUMBER.search(cell)}
                assert numeric == {title: expected.get(title) for title in numeric}, text_of(before)
                compared += len(NUMBER.findall(" ".join(numeric.values())))
        else:
            for part in (each for each in node.walk() if each.type == "inline"):
                # Labels, the level of confidence and the name of a hash are not results.
                text = re.sub(r"(Table|Figure) \d+|95%", "", text_of(part))
                assert set(NUMBER.findall(text)) <= bundle.in_prose(), text
                compared += len(NUMBER.findall(text))
    return compared


def numbers_missing_from(pdf_text, folder):
    own = " ".join(text_of(each) for each in rendered(folder).walk() if each.type == "inline")
    return Counter(NUMBER.findall(own)) - Counter(NUMBER.findall(pdf_text.replace("-\n", "-")))


def _percent(rate):
    return "\u2013" if rate is None else f"{100 * rate:.1f}%"


def _interval(low, high):
    return None if low is None else f"{100 * low:.1f}\u2013{100 * high:.1f}%"


def _signed(difference):
    return f"{100 * difference:+.1f}".replace("-", "\u2212")


def _difference(row, name="delta"):
    return {
        "Excess" if name != "delta" else "Difference": _signed(row[name]),
        "95% interval": f"{_signed(row['ci_low'])} to {_signed(row['ci_high'])}",
        "Adjusted p": "<0.001" if row["p_adjusted"] < 0.001 else f"{row['p_adjusted']:.3f}",
    }


def _one(rows, **keys):
    (row,) = (row for row in rows if all(row[name] == value for name, value in keys.items()))
    return row


class _Expected:
    def __init__(self, files):
        self.files, self.board = files, json.loads(files["leaderboard.json"])
        self.lines = {
            name.removesuffix(".jsonl"): [*map(json.loads, files[name].splitlines())]
            for name in ("problems.jsonl", "controls.jsonl", "observations.jsonl", "registry.jsonl")
        }

    def in_prose(self):
        board, found = self.board, {self.board["run_date"], "100.0"}
        found |= {str(len(board["suites"])), str(len({row["entry"] for row in board["rows"]}))}
        for window in board["windows"]:
            found |= {
                str(window[name])
                for name in window
                if name.startswith(("n_", "seed")) or name.endswith("_date")
            }
            found.add(f"{100 * (window['detectable_gap'] or 0):.1f}")
            for each in window["problems_needed"] or ():
                found |= {f"{each['n_problems']:,}", f"{100 * each['gap']:g}"}
        for suite in board["suites"]:
            rows = [
                row
                for row in board["rows"]
                if (row["suite"], row["window_id"]) == (suite["suite"], "all")
            ]
            found |= {f"{100 * rows[0][name]:.1f}" for name in ("pass_at_1", "ci_low", "ci_high")}
            found |= {str(row[name]) for row in rows for name in ("n_flagged", "training_cutoff")}
            own = [row for row in self.lines["problems"] if row["suite"] == suite["suite"]]
            found |= {
                str(sum(row["split"] == "held_out" for row in own)),
                *(row["added_at"] for row in own),
            }
            found.add(
                str(sum(bool(json.loads(row["content"] or "{}").get("provenance")) for row in own))
            )
        for window in board["windows"]:
            rows = [
                row
                for row in board["rows"]
                if (row["suite"], row["window_id"]) == (window["suite"], window["window_id"])
            ]
            found.add(str(sum(row["rank_low"] == 1 for row in rows)))
        for record in self.lines["registry"]:
            found |= {
                record["signed_at"][:10],
                *(f"{n:,}" for n in record["plan"]["limits"].values()),
            }
        return found

    def row(self, caption, cells):
        board, entry = self.board, cells.get("Entry")
        place = re.search(
            r"(?:on|of) (\w+)(?: \(window (\S+)\))?",
            caption.partition(". ")[2].replace("Neighbours in the ranking", ""),
        )
        suite, window = (place[1], place[2] or "all") if place else (None, None)
        if "Against" in cells:
            return _difference(
                _one(
                    board["comparisons"],
                    suite=suite,
                    window_id=window,
                    entry_a=entry,
                    entry_b=cells["Against"],
                )
            )
        if "Suites" in cells:
            a, b = cells["Suites"].split(", ")
            row = _one(board["language_comparisons"], entry=entry, suite_a=a, suite_b=b)
            return _difference(row) | {"Problems": str(row["n_problems"])}
        if "Excess" in cells:
            row = _one(board["contamination"], suite=suite, entry=entry, slice="all")
            sides = {
                s.capitalize(): f"{_percent(row[f'pass_at_1_{s}'])} of {row[f'n_{s}']}"
                for s in ("before", "after")
            }
            return _difference(row, "excess_drop") | sides
        if "Window" in cells:
            suite = re.search(r"window of (\S+)", caption)[1]
            row = _one(board["windows"], suite=suite, window_id=cells["Window"])
            gap = f"{100 * (row['detectable_gap'] or 0):.1f} points"
            return {
                "Problems": str(row["n_problems"]),
                "Ranked entries": str(row["n_ranked"]),
                "Detectable gap": gap,
            }
        if "Platform" in cells:
            limits = sorted(
                {
                    row["cpu_limit_s"]
                    for row in self.lines["controls"]
                    if row["suite"] == cells["Suite"]
                }
            )
            ends = "\u2013".join(dict.fromkeys(f"{each:.1f}" for each in (limits[0], limits[-1])))
            return {
                "Platform": _one(board["suites"], suite=cells["Suite"])["graded_with"],
                "CPU limit": f"{ends} s",
            }
        if "Item" in cells:
            return {"Value": json.loads(self.files["manifest.json"])["generator"]}
        if "Settings" in cells:
            own = next(
                row for row in board["rows"] if row["entry"] == cells["Entries"].split(", ")[0]
            )
            pinned = {
                k: v for k, v in json.loads(own["config"]).items() if k not in ("model", "harness")
            }
            return {"Settings": "; ".join(f"{key} = {value}" for key, value in pinned.items())}
        answers = [row for row in self.lines["observations"] if row["entry"] == entry]
        samples = str(1 + max(row["sample"] for row in answers))
        if "Harness" in cells:
            row = next(row for row in board["rows"] if row["entry"] == entry)
            pinned = (row["answers_digest"] or row["config_digest"])[:12]
            return {"Samples": samples, "Cutoff": row["training_cutoff"], "Digest": pinned}
        if "Planned" in cells:
            ends = Counter(row["outcome"] for row in answers if row["suite"] == suite)
            titles = {
                "Passed": "pass",
                "Wrong": "wrong_answer",
                "Compile": "compile_error",
                "Crash": "runtime_error",
            }
            titles |= {
                "Timeout": "timeout",
                "No code": "no_answer",
                "Limit": "resource_limit",
                "Tampered": "tampered",
            }
            return {title: f"{ends[name]:,}" for title, name in titles.items()} | {
                "Planned": f"{ends.total():,}"
            }
        return self._ranked(_one(board["rows"], suite=suite, window_id=window, entry=entry))

    def _ranked(self, row):
        cells = {
            "Rank": "\u2013".join(dict.fromkeys([str(row["rank_low"]), str(row["rank_high"])])),
            "95% interval": _interval(row["ci_low"], row["ci_high"]),
            "Passed": f"{row['n_passed']:,}/{row['n_samples']:,}",
            "Problems": str(row["n_problems"]),
            "After cutoff": f"{_percent(row['post_cutoff_pass_at_1'])} of {row['post_cutoff_n_problems']} "
            f"({_interval(row['post_cutoff_ci_low'], row['post_cutoff_ci_high'])})",
            "Tokens in": f"{row['mean_input_tokens'] or 0:,.0f}",
            "Tokens out": f"{row['mean_output_tokens'] or 0:,.0f}",
            "Latency": f"{row['mean_latency_s'] or 0:.1f} s",
        }

        def price(name):
            return f"${float(f'{row.get(name) or 0:.3g}'):.10f}".rstrip("0").rstrip(".")

        low, high = "cost_per_solved_usd_ci_low", "cost_per_solved_usd_ci_high"
        cells |= {"Cost": price("mean_cost_usd"), "Cost of a pass": price("cost_per_solved_usd")}
        cells["Its interval"] = f"{price(low)} " + (
            f"to {price(high)}" if row.get(high) else "or more"
        )
        for k, rate in row.get("pass_at_k", {}).items():
            cells[f"pass@{k}"] = (
                f"{_percent(rate)} ({_interval(row['pass_at_k_ci_low'][k], row['pass_at_k_ci_high'][k])})"
            )
        return cells | {"pass@1": _percent(row["pass_at_1"])}
