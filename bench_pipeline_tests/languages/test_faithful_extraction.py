"""Extraction keeps a reply's meaning: its strings, its imports and its scopes."""

import pytest

from bench_pipeline.corpus.problems import Problem, ProofTests
from bench_pipeline.errors import InputError
from bench_pipeline.languages.demonstrations import without_demonstrations
from bench_pipeline.languages.registry import Languages
from bench_pipeline.languages.source_text import Source
from bench_pipeline.tasks.proof.modules import module, proof_in
from bench_pipeline_tests.languages.test_assembly import (
    as_reply,
    extracted,
    failures,
    triple_in,
    without_grammar,
)
from bench_pipeline_tests.support.needs import need_language

# Each is a right answer to `triple`, as its blocks. A string that was changed has another length.
STRINGS = {
    "java": [
        [
            'class Problem {\n    private static String S = "private static " + """\npackage a;\npublic class A""";\n    static long triple(long n) { return (S.length() - 37) * n; }\n}'
        ]
    ],
    "go": [
        [
            'import (\n\t"fmt" // to print\n\t"os"\n)\nconst s = `\npackage a\n"fmt"\n)`\nvar t = "a" +\n\t"fmt"\nfunc triple(n int) int { return (len(fmt.Sprint(s, t, os.O_RDONLY)) - 20) * n }'
        ],
    ],
    "javascript": [
        [
            'const s = `\nexport const a\nimport b from "c"`;\nconst triple = (n) => (s.length - 30) * n;'
        ]
    ],
    "typescript": [
        [
            "const s = `\nexport default class A`;\nconst triple = (n: number) => (s.length - 20) * n;"
        ]
    ],
    "ruby": [
        ['S = "\n__END__\n"\ndef triple(n)\n  (S.size - 6) * n\nend\n__END__\nnotes'],
        ["S = <<~TEXT\n  ab\nTEXT", "def triple(n)\n  S.size * n\nend"],
    ],
    "python": [
        ['def triple(n):\n    return len("""\n \n""") * n'],
        ['s = """a\nb"""\nreturn len(s) * n'],
    ],
}
IMPORTS = {
    "rust": [
        [
            "use std::{collections::HashMap, fmt::Write, io::{self, Read}};\nconst K: i64 = 3;\nenum Sign { Plus }\ntrait Times { fn times(self, n: i64) -> i64; }\nimpl Times for i64 { fn times(self, n: i64) -> i64 { self * n } }",
            'use std::collections::HashMap;\nuse std::io::Write;\nuse Sign::*;\nfn triple(n: i64) -> i64 {\n    let (mut s, _, _) = (String::new(), HashMap::<u8, u8>::new(), Plus);\n    write!(s, "{K}").unwrap();\n    write!(io::sink(), "").unwrap();\n    i64::from_str(&s).unwrap().times(n)\n}',
            'use std::str::FromStr;\nuse rand::Rng;\nuse answer::*;\nfn main() { println!("{}", triple(1)); }',
        ],
    ],
    "go": [
        [
            'import (\n\t"crypto"\n\t. "math"\n)',
            "func triple(n int) int { return int(Abs(-3)) * n * crypto.SHA256.New().Size() / 32 }",
            'import (\n\t_ "crypto/sha256"\n\t_ "example.com/driver"\n)\nfunc main() { triple(1) }',
        ]
    ],
    "java": [
        [
            "static long k = read();\nstatic long one() { return 1; }",
            "static long triple(long n) { long k = Problem.one(), one = one(); return BigInteger.valueOf(max(3, k)).longValue() * one * n; }",
            "import java.math.*;\nimport static java.lang.Math.*;\nimport org.junit.*;\nclass Demo { long shown = Problem.triple(1); }",
        ]
    ],
    "cpp": [
        [
            "#include <numeric>\n#include <gtest/gtest.h>\nusing namespace std;\nlong long triple(long long n);\nint main() { triple(1); }",
            "long long triple(long long n) { return gcd(3, 6) * n; }",
        ]
    ],
    "ruby": [
        [
            "class Integer\n  def thrice\n    3 * self\n  end\nend",
            "def triple(n)\n  3.prime? ? n.thrice : 0\nend",
            "require 'prime'\nrequire 'no_such_gem'\nputs triple(1)",
        ],
        ["require 'rspec/autorun'\ndef triple(n) = 3 * n\nRSpec.describe('it') { triple(1) }"],
    ],
    "javascript": [
        [
            'import { basename as last, dirname as rest, join } from "node:path";\nNumber.prototype.thrice = function () { return 3 * this; };',
            'import { join } from "node:path";\nimport os, { EOL as a, type as b } from "node:os";\nfunction triple(n) { return last(rest(join("a", "b"))).length * a.length * n.thrice(); }',
        ]
    ],
    "lua": [
        [
            "function string.thrice(s) return 3 * tonumber(s) end",
            "function triple(n) return tostring(n):thrice() end",
        ]
    ],
    "python": [
        [
            "from __future__ import annotations\nimport xml.sax.saxutils",
            "import xml\ndef triple(n: Unknown):\n    return gcd(3, 6) * int(xml.sax.saxutils.escape(str(n)))",
            "from math import *\nfrom solution import *\nprint(triple(1))",
        ],
        ["K = 3", "from __future__ import annotations\ndef triple(n):\n    return K * n"],
    ],
}
# The demonstration's input, which would fail, has the name of something in the function.
SCOPES = {
    "javascript": [
        [
            "const K = 3;\nfunction triple(n) {\n  let total = 0;\n  for (const item of [n]) total += K * item;\n  return total * [0].length;\n}\nconst total = prompt(), item = prompt();\nconst length = prompt();\nconsole.log(triple(total));"
        ],
    ],
    "typescript": [
        [
            'function triple(n: number): number {\n  const text = `${n}`;\n  return 3 * Number(text);\n}\nconst text = prompt("n?");\nconsole.log(triple(Number(text)));'
        ]
    ],
    "lua": [
        [
            "local function triple(n)\n  local sum = 0\n  for _, v in ipairs({ n }) do sum = sum + 3 * v end\n  return sum\nend\nlocal sum = io.read() + 0\nlocal v = io.read() + 0\nprint(triple(sum))"
        ]
    ],
    "ruby": [
        [
            "def triple(n)\n  factor = [0, 0, 0].size\n  factor * n\nend\nfactor = gets.chomp\nsize = gets.chomp\nputs triple(factor.to_i)"
        ]
    ],
    "go": [["func triple(n int) int {\n\tk := 3\n\treturn k * n\n}", "var k = read()"]],
}
# These need a grammar. Many use a top-level name as well as a local one that is spelt the same.
SCOPES_BY_GRAMMAR = {
    "javascript": [
        [
            "const k = 3;\nconst one = 1;\nfunction triple(n) {\n  { const k = 1; n *= k; }\n  const { a, b: [c] = [one] } = { a: k };\n  if (n) { var d = [n].map((e) => a * c * e); }\n  return d[0];\n}\nconst a = prompt();\nconst b = prompt();\nconst c = prompt();\nconst d = prompt();\nconst e = prompt();"
        ]
    ],
    "lua": [
        [
            "local k = 3\nlocal j = 1\nfunction triple(n)\n  local k = k\n  count = { [j] = k, key = 0 }\n  return count[1] * n\nend\nlocal count = io.read() + 0\nkey = io.read() + 0"
        ]
    ],
    "ruby": [
        [
            "k = 3\ndefine_method(:unused) { k }\nF = ->(n) { m = k * n; [m].map { |e| e }.first }\ndef triple(n) = F.call(n)\nm = gets.chomp\ne = gets.chomp"
        ]
    ],
    "rust": [
        [
            "fn k() -> i64 { 3 }\nfn sum() -> i64 { read() }",
            "fn triple(n: i64) -> i64 {\n    let k = k();\n    let sum = k * n;\n    sum\n}",
        ]
    ],
    "cpp": [
        [
            "const int K = 3;\nint total = read_it();",
            "long long triple(long long n) {\n    { int K = 1; n *= K; }\n    long long total = K * n;\n    return total;\n}",
        ]
    ],
}


def replies_in(name, *kinds):
    return [reply for kind in kinds for reply in kind.get(name, [])]


@pytest.mark.parametrize("name", sorted({*STRINGS, *IMPORTS}))
def test_a_right_reply_passes(name):
    language = need_language(name)
    codes = extracted(language, replies_in(name, STRINGS, IMPORTS, SCOPES, SCOPES_BY_GRAMMAR))
    if name != "python":
        codes += extracted(
            without_grammar(language), STRINGS.get(name, [])[:1] + SCOPES.get(name, [])
        )
    assert failures(language, codes) == []


@pytest.mark.parametrize(
    ("name", "imported", "use"),
    [
        ("python", "import math", "def triple(n):\n    return math.floor(n)"),
        ("go", 'import "math"', "func triple(n int) int { return int(math.Pi) * n }"),
    ],
)
def test_a_correction_keeps_the_first_versions_imports_and_an_alternative_lends_none(
    name, imported, use
):
    language = Languages({})[name]
    whole, part = as_reply(language, [f"{imported}\n{use}"]), as_reply(language, [use])
    assert imported in language.in_reply(triple_in(name), f"{whole}\nThe fixed version:\n{part}")
    assert imported not in language.in_reply(triple_in(name), f"{part}\nOr:\n{whole}")


def test_a_package_that_only_the_prompt_needed_goes_though_a_comment_names_it():
    prompt = 'package a_test\nimport (\n    "testing"\n    "fmt"\n)\nfunc triple(n int) int {\n'
    problem = triple_in("go").changed(signature=None, prompt=prompt)
    code = Languages({})["go"].as_given(problem, "completion", "\treturn 3 * n // testing.T\n")
    assert '"testing"' not in code
    assert "// testing.T" in code


def test_a_proof_keeps_its_comments_and_gains_an_earlier_blocks_imports():
    statement = "theorem same (n : Nat) : n = n :="
    tests = ProofTests(header="", statement=statement)
    problem = Problem(id="same", language="lean", entry_point="", prompt=statement, tests=tests)
    proof = f"/-\nimport nothing\n-/\n{statement} rfl\n"
    reply = f"```lean\nimport Lean\nopen Nat\n```\nThen:\n```lean\n{proof}```"
    assert (
        module(problem, proof_in(problem, reply, ["lean"])) == f"import Lean\nopen Nat\n\n{proof}"
    )


def test_a_variable_with_a_sigil_is_kept_if_the_function_reads_it_and_not_if_it_has_its_own():
    perl = {"comments_and_strings": r'#.*|"[^"]*"', "definition": r"^sub {name}\b", "grammar": None}
    syntax = Languages({})["javascript"].profile.syntax.model_copy(
        update=perl | {"declaration": "sub|my"}
    )
    right = 'my @table = (3);\nsub triple {\n  my ($n) = @_;\n  return "$table[0]" * $n;\n}\n'
    shown = "my $n = <STDIN>;\nprint triple($n);\n"
    assert without_demonstrations(right + shown, "triple", syntax).rstrip() == right.rstrip()


def test_a_query_that_does_not_fit_its_grammar_is_explained():
    syntax = Languages({})["lua"].profile.syntax.model_copy(update={"locals": "(nothing) @local"})
    with pytest.raises(InputError, match="`locals` is not a query for tree_sitter_lua"):
        assert Source("local a = 1", syntax).statements
