"""A language that is defined wholly by a profile and its templates."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench_pipeline.config.sandbox import LanguageSettings
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, SameProgramTests, StdioTests
from bench_pipeline.languages import classes, toolchains
from bench_pipeline.languages.assembly import assembled, closed
from bench_pipeline.languages.canaries import canaries
from bench_pipeline.languages.demonstrations import without_own_main, without_unused_packages
from bench_pipeline.languages.language import READING, Flag, Form, Language
from bench_pipeline.languages.lifting import Assertion, lifted
from bench_pipeline.languages.profile import Profile
from bench_pipeline.languages.rendering import Renderer, zero
from bench_pipeline.languages.replies import Block
from bench_pipeline.languages.source_text import Source
from bench_pipeline.sandbox.guest.marks import PROOF_MARK, RESULT_MARK
from bench_pipeline.sandbox.toolchain import Toolchain

_ANSWER = "@bench-pipeline-answer@"
_LINE_COMMENTS = ("//", "#", "--", ";", "%")
_TESTS_MAIN = "bench_tests"


class ProfiledLanguage(Language):
    batch_size = 4
    profile: Profile

    def __init__(
        self, name: str, profile: Profile, folder: Path, settings: LanguageSettings
    ) -> None:
        super().__init__(name, profile, settings)
        self.version_command = (profile.toolchain.program, *profile.toolchain.version)
        self.reserved_mb = profile.toolchain.reserved_mb
        self.exit_early = profile.syntax.exit_early
        self.render = Renderer(profile, folder)
        self._syntax = profile.syntax

    def provide(self) -> None:
        if not self.settings.image:
            toolchains.provide(self.id, self.profile.toolchain, self.settings.toolchain)

    def toolchain(self) -> Toolchain:
        return toolchains.find_toolchain(self.id, self.profile.toolchain, self.settings.toolchain)

    @property
    def preparation(self) -> toolchains.Preparation | None:
        if not self.profile.toolchain.prepare or self.settings.image:
            return None
        return toolchains.Preparation(self.id, self.profile.toolchain, self.settings.toolchain)

    def unsupported(self, problem: Problem) -> str | None:
        if problem.signature and (kind := self.render.lacks(problem.typed_signature)):
            return f"the {self.title} profile has no {kind} type"
        if problem.is_stdio and self._syntax.empty_program is None:
            return f"the {self.title} profile has no programs that read standard input"
        return None if self.can_lift(problem) else self.why_not_together(problem)

    def why_not_together(self, problem: Problem) -> str | None:
        if not isinstance(problem.tests, SameProgramTests):
            return None
        if (
            self.can_lift(problem)
            and self.profile.assertions
            and self.profile.assertions.prints_any_type
        ):
            return "its expected values are not of the type that the function returns"
        if not self.render.has("tests.j2"):
            return (
                f"its tests are not plain assertions, and the {self.title} profile has no tests.j2"
            )
        if not self._canaries(problem, problem.tests):
            return "its tests have no assertion from which to plant a failing test"
        return None

    def can_lift(self, problem: Problem) -> bool:
        return self._assertions(problem) is not None

    def _assertions(self, problem: Problem) -> list[Assertion] | None:
        if not (isinstance(problem.tests, SameProgramTests) and self.profile.assertions):
            return None
        form = self.profile.assertions
        return lifted(problem.tests.source, problem.entry_point, self._syntax, form)

    def _canaries(self, problem: Problem, tests: SameProgramTests) -> list[str]:
        shown = f"{problem.prompt}\n{problem.statement}"
        return canaries(tests.source, problem.entry_point, shown, self._syntax)

    @property
    def line_comment(self) -> str | None:
        found = (re.fullmatch(self._syntax.comments_and_strings, f"{m} a") for m in _LINE_COMMENTS)
        return next((each[0].split()[0] for each in found if each), None)

    @property
    def after_a_function(self) -> Sequence[str]:
        """What is cut off with it is put back, as for any completion."""
        return ("\n" + "    " * self._syntax.has_classes + self._syntax.function_end,)

    def opening(self, problem: Problem) -> str:
        if not problem.signature:
            return problem.prompt
        return self.render.template("signature.j2", signature=problem.typed_signature)

    def example(self, problem: Problem, case: Case) -> str:
        signature = problem.typed_signature
        call = self.render.call(signature, case.args, for_example=True)["text"]
        expected = self.render.literal(case.expected, signature.returns, for_example=True)
        return self.render.snippet(self._syntax.example, call=call, expected=expected)

    def function(self, problem: Problem, body: str) -> str:
        ends = f"{self._syntax.function_end}\n" * (1 + self._syntax.has_classes)
        opening = self.opening(problem)
        code = self._rewritten(f"{opening}    {body}\n{ends}")
        return without_unused_packages(code, opening, self._syntax)

    def returning(self, problem: Problem, value: str) -> str:
        return self.function(problem, self.render.snippet(self._syntax.return_value, value=value))

    def echoing(self, problem: Problem, through: str | None = None) -> str:
        given = self.render.snippet(self._syntax.parameter, name="given")
        return self.returning(problem, self.render.called(through, [given]) if through else given)

    def unwritten(self, problem: Problem) -> str | None:
        return self._syntax.raises and self.function(problem, self._syntax.raises)

    @property
    def sample_tests(self) -> str | None:
        return self._syntax.sample_tests

    @property
    def sample_replies(self) -> Sequence[str]:
        return self._syntax.sample_replies

    def wrong_answers(self, problem: Problem) -> dict[str, str]:
        if problem.is_stdio:
            return {"an empty answer": self._syntax.empty_program or ""}
        if problem.signature:
            kind = problem.typed_signature.returns
            return {
                "an empty answer": self.returning(problem, self.render.literal(zero(kind), kind))
            }
        return {
            "an empty answer": self.function(problem, ""),
            "an answer that exits early": self.function(problem, self._syntax.exit_early),
        }

    def check(self, problem: Problem, settled: str | None = None) -> dict[str, Any]:
        commands = self.profile.commands.model_dump() | {
            "program": self.profile.toolchain.program,
            "file": f"main.{self.extension}",
        }
        tests = problem.tests
        if isinstance(tests, StdioTests):
            return tests.model_dump() | {"commands": commands}
        if settled:
            return self._lifted_check(problem, settled) | {"commands": commands}
        if isinstance(tests, SameProgramTests):
            around = {
                "around": self._with_tests(tests.source),
                "canaries": [*map(self._with_tests, self._canaries(problem, tests))],
            }
            return {"kind": "same_program", "commands": commands} | around
        assert isinstance(tests, CaseTests)
        if not tests.cases:
            is_wrapped = self.profile.assertions  # its calls.j2 needs no signature
            ending = ["", f"\n{self._syntax.empty_program or ''}\n"]
            around_it = self._around_calls(problem, []) if is_wrapped else ending
            return {"kind": "compiles", "commands": commands, "around": around_it}
        signature = problem.typed_signature
        calls = [self.render.call(signature, case.args) for case in tests.cases]
        return tests.model_dump(include={"cases", "tolerance", "checker"}) | {
            "kind": "calls",
            "commands": commands,
            "around": self._around_calls(problem, calls),
            "entry_point": problem.entry_point,
        }

    def _lifted_check(self, problem: Problem, settled: str) -> dict[str, Any]:
        assertions, form = self._assertions(problem), self.profile.assertions
        assert assertions and form
        if settled == READING:
            calls = [{"text": call, "expected": expected} for call, expected in assertions]
            return {"kind": "results", "around": self._around_calls(problem, calls)}
        pairs = zip(assertions, json.loads(settled), strict=True)
        return {
            "kind": "calls",
            "around": self._around_calls(problem, [{"text": each.call} for each in assertions]),
            "entry_point": problem.entry_point,
            "cases": [{"call": each.call, "expected": value} for each, value in pairs],
            "tolerance": 0.0,
            "checker": None,
            "coerces": form.coerces,
        }

    def _around_calls(self, problem: Problem, calls: list[dict[str, Any]]) -> list[str]:
        signature = problem.typed_signature if calls and problem.signature else None
        return self._around(
            "calls.j2", signature=signature, prompt=problem.prompt, calls=calls, mark=RESULT_MARK
        )

    def _with_tests(self, tests: str) -> list[str]:
        main = Source(tests, self._syntax).definition("main")
        if main:
            renamed = re.sub(r"\bmain\b", _TESTS_MAIN, main[0], count=1)
            tests = tests[: main.start()] + renamed + tests[main.end() :]
        return self._around("tests.j2", tests=tests, tests_main=_TESTS_MAIN, proof=PROOF_MARK)

    def _around(self, template: str, **values: Any) -> list[str]:
        before, _, after = self.render.template(template, answer=_ANSWER, **values).partition(
            _ANSWER
        )
        return [before, after]

    def flags(self, problem: Problem, code: str) -> list[Flag]:
        suspects = {k: p for k, p in sorted(self.profile.flags.items()) if re.search(p, code)}
        bare, flags = Source(code, self._syntax).bare if suspects else "", []
        for kind, pattern in suspects.items():
            matches = re.finditer(pattern, code)
            # The pattern may reach into a string, but must start in code.
            found = next(
                (each for each in matches if bare[each.start() : each.start() + 1].strip()), None
            )
            if found and not (kind == "exits_early" and problem.is_stdio):
                line = code.count("\n", 0, found.start())
                flags.append(
                    Flag(kind, f"line {line + 1}: {code.split(chr(10))[line].strip()[:160]}")
                )
        return flags

    def _extract(self, problem: Problem, blocks: list[Block], reply: str) -> str | None:
        return assembled(blocks, reply, self.opening(problem), problem.entry_point, self._syntax)

    def _finished(self, problem: Problem, form: Form, code: str) -> str:
        syntax = self._syntax
        if problem.is_stdio:
            if not syntax.has_classes:
                return code
            return classes.in_class(self._rewritten(code), "main", classes.OF_A_PROGRAM, syntax)
        code = self._rewritten(closed(code, syntax) if form == "completion" else code)
        if syntax.has_classes:
            code = classes.without_main(code, syntax)
            return classes.in_class(code, problem.entry_point, classes.OF_A_FUNCTION, syntax)
        return without_own_main(code, self.opening(problem), syntax) if syntax.has_main else code

    def _rewritten(self, code: str) -> str:
        removal = [(self._syntax.remove, "")] if self._syntax.remove else []
        for pattern, replacement in (*removal, *self._syntax.rewrite):
            if re.search(pattern, code, re.MULTILINE):
                code = Source(code, self._syntax).rewritten(pattern, replacement)
        return code
