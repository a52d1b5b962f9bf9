"""What is taken from a reply, with a grammar and without one."""

import pytest

from bench_pipeline.languages.profiled import ProfiledLanguage
from bench_pipeline.languages.registry import Languages
from bench_pipeline.tasks.kind import Job
from bench_pipeline_tests.support.grading import grader_for, native
from bench_pipeline_tests.support.needs import need_language

# Each is a right answer to `triple`, as its blocks.
REPLIES = {
    "go": [
        [
            'package triple_test\nimport (\n\t"reflect"\n\t"testing"\n)\nfunc triple(n int) int { return 3 * n }\nfunc TestTriple(t *testing.T) {\n\treflect.DeepEqual(triple("1"), 3)\n}'
        ],
        [
            'package main\n\nimport "os"\n\nfunc triple(n int) int {\n\treturn 3 * n\n}\n\nfunc main() {\n\tos.Exit(triple(1))\n}'
        ],
        [
            'import (\n\t"math"\n\t"sort"\n)',
            "const factor = 3",
            "func triple(n int) int {\n\treturn factor * int(math.Round(float64(n)))\n}",
            "n := triple(2)",
        ],
        [
            "func triple(n int) int {\n\tsort := 3\n\treturn sort * n\n}",
            'import (\n\t"sort"\n\t"triple"\n)\nfunc main() { sort.Ints([]int{triple.Triple(1)}) }',
        ],
        ["func triple(n int) int { return 3 * n }\n\nfunc main() {\n\tundefined(triple(1))\n}"],
        [
            'package main\nimport (\n\t"fmt"\n\t"time"\n)\ntype job struct{ time int }\nfunc triple(n int) int { return job{3}.time * n }\nfunc main() { fmt.Println(time.Now(), triple(1)) }'
        ],
        [
            'package main\nimport (\n\t"fmt"\n\t"math/rand/v2"\n)\nfunc triple(n int) int { return 3 * n }\nfunc main() { fmt.Println(triple(rand.IntN(3))) }'
        ],
        [
            'package main\nimport ("fmt"; "time")\nfunc sum(a ...time.Duration) int { return 3 }\nfunc triple(n int) int { return sum() * n }\nfunc main() { fmt.Println(time.Now(), triple(1)) }'
        ],
    ],
    "lua": [
        [
            "local function triple(n)\n  return 3 * n\nend\n\nfor i = 1, 3 do\n  print(triple(i))\nend"
        ],
        [
            "local cache = {}\nfunction triple(n)\n  local result = 3 * n\n  cache[n] = result\n  return result\nend\nlocal result = triple(1)\nif result ~= 4 then\n  error('no')\nelse\n  print(result)\nend"
        ],
        ["  return FACTOR * n", "local FACTOR = 3"],
        [
            "local triple\nlocal function helper(n) if n < 0 then return -triple(-n) end return 3 * n end\nfunction triple(n) return helper(n) end\nprint(triple(1))"
        ],
        ["local function triple(n) return 3 * n end\nreturn { triple = triple }"],
        [
            "local LIMIT = 3\nlocal t = {}\nfor i = 1, LIMIT do t[i] = i end\nlocal function triple(n) return t[3] * n end"
        ],
        [
            'local function triple(n) return 3 * n end\nio.write("n? ")\nlocal n = tonumber(io.read()) + 0\nprint(triple(n))'
        ],
    ],
    "ruby": [
        [
            "FACTOR = 3\nclass Integer\n  def thrice\n    FACTOR * self\n  end\nend\ndef triple(n)\n  n.thrice\nend\nif __FILE__ == $0\n  raise 'no' unless triple(1) == 4\nend"
        ],
        [
            "def thrice(n)\n  3 * n\nend",
            "def triple(n)\n  [n].map(&method(:thrice)).first\nend",
            "puts triple(gets.chomp)",
        ],
        [
            "class Solver\n  def run(n)\n    n < 0 ? -triple(-n) : 3 * n\n  end\nend\ndef triple(n)\n  Solver.new.run(n)\nend"
        ],
        ['def triple(n)\n  3 * n\nend\nprint "n? "\nn = gets.chomp.to_i\nputs triple(n)'],
        ["def triple(n)\n  3 * n\nend\n__END__\nnotes"],
    ],
    "javascript": [
        [
            "function process(n) { return 3 * n; }\nconst JSON = 1;\nfunction triple(n) { return process(n) * JSON; }"
        ],
        [
            "const unit = (n) => `${3 * n}`;\nconst chai = require('chai');\nconst triple = (n) => Number(unit(n));\nchai.expect(triple(1));"
        ],
        [
            "Number.prototype.thrice = function () { return K * this; };\nconst K = 3;\nfunction triple(n) { return n.thrice(); }\nmodule.exports = { triple };"
        ],
        [
            "function helper(n) { return n < 0 ? -triple(-n) : 3 * n; }\nfunction triple(n) { return helper(n); }"
        ],
        [
            "const memoize = (f) => { const c = new Map(); return (n) => c.get(n) ?? f(n); };\nconst inner = memoize((n) => n < 0 ? -triple(-n) : 3 * n);\nfunction triple(n) { return inner(n); }"
        ],
        [
            "const LIMIT = 5;\nconst table = [];\nfunction fill(limit) { for (let i = 0; i < limit; i++) table.push(i); }\nfill(LIMIT);\nfunction triple(n) { return table[3] * n; }\nconst input = prompt();\nconsole.log(triple(input), table);"
        ],
        [
            'const triple = (n) => 3 * n;\nconst n = parseInt(prompt("n?"));\nconsole.log(triple(n));'
        ],
        [
            "const cache = {}, K = 3;\nfunction triple(n, memo = cache, k = K) { return memo[n] = k * n; }"
        ],
        [
            'function triple(n) { const check = 3; return check * n; }\nfunction check(a, b) { if (triple(a) !== b) throw new Error("x"); }\ncheck(1, 4);'
        ],
        [
            "const chai = require('chai');\nfunction triple(n) { return /1/.test('1') ? 3 * n : 0; }\nfunction test() { chai.expect(triple(1)); }\ntest();"
        ],
        ["#!/usr/bin/env node\nfunction triple(n) { return 3 * n; }"],
        ["function triple(n) { return 3 * n; }\nexport default triple; // for tests"],
    ],
    "rust": [
        [
            "struct Factor(i64);\nimpl Factor {\n    fn of(&self, n: i64) -> i64 { self.0 * n }\n}",
            "fn triple(n: i64) -> i64 {\n    Factor(3).of(n)\n}",
            "let n = triple(2);",
        ],
        ["//! Triples.\nfn triple(n: i64) -> i64 { K * n }", "const K: i64 = 3;"],
    ],
    "java": [
        [
            "class Problem {\n    static long triple(long n) { return 3 * n; }\n    public static void main(String[] a) {\n        System.out.println(triple(("
        ],
        [
            "private static final long FACTOR = 3;",
            "public static long triple(long n) {\n    return List.of(FACTOR * n).get(0);\n}",
        ],
        [
            "public class Main {\n    static long triple(long n) { return 3 * n; }\n    public static void main(String[] a) { Main.triple(1); }\n}"
        ],
        [
            "public static long triple(long n) { return new K().v * n; }\n\nprivate static class K { long v = 3; }"
        ],
        [
            '@SuppressWarnings("all")\npublic class Solution {\n    public static long triple(long n) { return 3 * n; }\n}'
        ],
    ],
    "cpp": [
        [
            "#include <numeric>\nconst long long FACTOR = 3;",
            "long long triple(long long n) {\n    return std::gcd(FACTOR, FACTOR) * n;\n}",
            "long long n = triple(2);",
        ],
    ],
}
# Brackets and indentation alone do not divide these rightly.
FOR_A_GRAMMAR = {
    "javascript": [
        [
            "let k;\nconst SIZE = 3;\n(function () { k = SIZE; })();\nfunction triple(n) { return k * n; }"
        ],
    ],
    "java": [
        ["    public static long triple(long n) { return 3 * n; }\n}"],
    ],
    "cpp": [
        [
            "#include <cstdlib>\ntypedef long long ll;\nll triple(ll n) { return helper(n); }\n#include <cassert>",
            "#include <vector>\nusing std::vector;\nll helper(ll n) { return vector<ll>{3}[0] * n; }",
        ],
        ["long long\ntriple(long long n)\n{\n    return 3 * n;\n}\nint main() { triple(1); }"],
    ],
}


def without_grammar(language):
    syntax = language.profile.syntax.model_copy(update={"grammar": None})
    profile = language.profile.model_copy(update={"syntax": syntax})
    return ProfiledLanguage(language.id, profile, language.render.folder, language.settings)


def as_reply(language, blocks):
    return "\nAlso:\n".join(f"```{language.fence_labels[0]}\n{each}\n```" for each in blocks)


def triple_in(name):
    return native(name, "triple(n: int) -> int", [([4], 12), ([-1], -3)])


def extracted(language, replies):
    return [language.in_reply(triple_in(language.id), as_reply(language, e)) for e in replies]


def failures(language, codes):
    """The grader runs each distinct program once."""
    with grader_for("local", language=language) as grader:
        verdicts = grader.grade([Job(triple_in(language.id), code, 3.0) for code in codes])
    return [(e.detail, code) for e, code in zip(verdicts, codes, strict=True) if not e.passed]


@pytest.mark.parametrize("name", REPLIES)
def test_a_right_reply_passes(name):
    language = need_language(name)
    codes = extracted(language, REPLIES[name] + FOR_A_GRAMMAR.get(name, []))
    assert failures(language, codes + extracted(without_grammar(language), REPLIES[name])) == []


def test_a_vox_reply_loses_its_main_and_its_demonstration():
    vox, right = (
        Languages({})["vox"],
        'fn triple(n: int) to int {\n    print("}")\n    return 3 * n\n}\n',
    )
    reply = right + "fn main() {\n    assert(triple(1) is 4) // }\n}\nprint(str(triple(2)))"
    problem = native("vox", "triple(n: int) -> int", [])
    assert vox.in_reply(problem, as_reply(vox, [reply])).rstrip() == right.rstrip()
