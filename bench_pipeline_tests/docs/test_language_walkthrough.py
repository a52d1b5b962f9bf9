"""HumanEval's format in Perl, from conversion to a gate, with the page's own files and commands."""

import gzip
import re

from bench_pipeline_tests.docs import pages
from bench_pipeline_tests.support.needs import need_program
from bench_pipeline_tests.support.projects import cli, write_jsonl
from bench_pipeline_tests.support.servers import completion

# For each function: its parameters, its Python body, its tests' calls, and a chat model's Perl.
PROBLEMS = {
    "third": (
        "x: float",
        "return x / 3",
        {"1.0": 1 / 3, "6.0": 2.0},
        'use feature "signatures";\nsub third($x) { return $x / 3 }\n1;\n__END__\n',
    ),
    "day_names": (
        "days: list",
        "return [['Mon', 'Tue'][each] for each in days]",
        {"[1, 0]": ["Tue", "Mon"], "[]": []},
        "use strict;\nmy @names = qw(Mon Tue);\n"
        "sub day_names {\n    return [map { $names[$_] } @{$_[0]}];\n}\n"
        "my $shown = day_names([0]);\ndie @$shown;\n",
    ),
    "has_sigil": (
        "text: str",
        "return '$' in text or '@' in text",
        {"'a@b'": True, "'$5'": True, "'café'": False},
        "my $sigils = '@$';\n"
        'sub has_sigil {\n    return index("$sigils", $_[0] =~ s/[^\\$\\@]//gr || 0) >= 0;\n}\n',
    ),
    "half_or_no": ("n: int", "return 'no' if n % 2 else n // 2", {"4": 2, "3": "no"}, ""),
}


def write_humaneval(folder):
    records = [
        {
            "task_id": f"HumanEval/{number}",
            "entry_point": name,
            "prompt": f'def {name}({parameters}):\n    """Work out {name} of the input."""\n',
            "canonical_solution": f"    {body}\n",
            "test": "def check(candidate):\n"
            + "".join(f"    assert candidate({a}) == {b!r}\n" for a, b in calls.items()),
        }
        for number, (name, (parameters, body, calls, _)) in enumerate(PROBLEMS.items())
    ]
    plain = write_jsonl(folder / "plain.jsonl", records)
    (folder / "HumanEval.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))


def reply(request):
    name = re.search(r"sub (\w+)", request["messages"][-1]["content"])[1]
    is_right = request["model"].endswith("800") or name == "third"
    code = PROBLEMS[name][3] if is_right else f"sub {name} {{\n    return $_[0] +;\n}}\n"
    return completion(f"Here it is:\n\n```perl\n{code}```") | {"model": request["model"]}


def test_humaneval_in_perl_gates_a_checkpoint(tmp_path, server):
    need_program("perl")
    server.reply = reply
    text = re.sub(r"http://127.0.0.1:808./v1", server.url, pages.page("new-language.md"))
    convert, doctor, run, adopt, gate = pages.blocks(text)
    write_humaneval(tmp_path)
    assert "HumanEval/3" in pages.shell(tmp_path, convert)
    pages.save_files(tmp_path, text)
    assert re.search(r"\d+ of \d+ self-tests pass", text)[0] in pages.shell(tmp_path, doctor)

    first = pages.shell(tmp_path, run)
    assert re.search(r"tuned +3/3", first) and re.search(r"base +1/3", first)
    assert "Uncontrolled" in first and "Uncontrolled" not in pages.shell(tmp_path, adopt)
    assert len([*tmp_path.glob("corpus/humaneval/*/reference.pl")]) == 3
    assert len(server.requests) == 6

    # Three problems can show only a wide margin.
    assert "Gate passed" in pages.shell(tmp_path, gate.replace("0.05", "0.6"))
    cli("compare", "base", "tuned", "--margin", 0.6, cwd=tmp_path, status=1)
