"""From a proof, in whatever form it is given, to the file that is compiled."""

import re
import textwrap
from collections.abc import Sequence

from bench_pipeline.corpus.problems import Problem, ProofTests
from bench_pipeline.languages.replies import fenced_blocks

_NAME = r"\s+((?:«[^»]*»|[^\s(\[{:⦃])+?)(?:\.\{|(?=[\s(\[{:⦃]))"
_THEOREM = re.compile(rf"\b(?:theorem|lemma){_NAME}")
_DEFINITION = re.compile(rf"^(?:\w+ )?(?:def|abbrev|inductive|structure|class|axiom){_NAME}", re.M)
# Comments and strings match too, so that a line within one is never taken for an import.
_IMPORT = re.compile(
    r'(--.*|/-(?s:.*?)(?:-/|\Z)|\'\\?"\'|"(?:\\.|[^"\\])*+"?)|^(import .*)\n?', re.M
)
_HEADING = re.compile(r"(?:\s*+(?:import|open|set_option|--).*+)++\s*")
_SETTING = re.compile(r"^(?:open|namespace|section|set_option|variable|universe)\b.*\n?", re.M)
_TACTIC = re.compile(
    r"\s*(intros?|simp\w*|omega|induction|cases|rcases|obtain|unfold|exact|apply|refine|rw|decide"
    r"|constructor|grind|n?linarith|norm_num|ring\w*|aesop|split|use|ext|subst)\b"
)
_SORRY = re.compile(r"\bsorry\b")


def name_of(problem: Problem) -> str:
    return "".join(_THEOREM.findall(_tests(problem).statement)[-1:])


def unproved(problem: Problem) -> str:
    return f"{problem.prompt}\n  sorry\n"


def continued(problem: Problem, proof: str) -> str:
    """The statement may end in `:=` or in `by`, and the proof may repeat either, or lack `by`."""
    prompt, proof = problem.prompt, re.sub(r"^\s*:=", "", proof)
    if re.search(r"\bby$", prompt):
        proof = re.sub(r"^\s*by\b", "", proof)
    elif _TACTIC.match(proof):
        prompt += " by"
    else:
        return f"{prompt} {proof}"
    first, _, rest = proof.lstrip("\n").partition("\n")
    depths = [len(line) - len(line.lstrip()) for line in rest.split("\n") if line.strip()]
    # Providers trim a reply, which takes the indentation of its first line alone.
    is_trimmed = (
        depths and not first.startswith("  ") and not re.search(r"(\bby|=>|[,\[])\s*$", first)
    )
    first = " " * min(depths) + first.lstrip() if is_trimmed else first
    tactics = textwrap.dedent(f"{first}\n{rest}")
    return f"{prompt}\n{textwrap.indent(tactics, '  ')}"


def module(problem: Problem, code: str) -> str:
    """A whole file, from one, or from a theorem without the header, or from a proof alone."""
    if name_of(problem) not in _THEOREM.findall(code):
        return continued(problem, code)
    header = _tests(problem).header
    imports = dict.fromkeys(e.strip() for _, e in _IMPORT.findall(f"{header}\n{code}") if e)
    given, own = _IMPORT.sub(r"\1", header), _IMPORT.sub(r"\1", code)
    if given.strip() in own or {*_DEFINITION.findall(given)} & {*_DEFINITION.findall(own)}:
        given = "".join(line for line in _SETTING.findall(given) if line.strip() not in own)
    return "\n".join([*imports, given + own])


def proof_in(problem: Problem, reply: str, labels: Sequence[str]) -> str | None:
    if not (blocks := fenced_blocks(reply)):
        return None if "```" in reply else reply
    own = [e for e in blocks if e.label in labels] or [e for e in blocks if not e.label]
    codes = [each.code for each in own if not each.is_warning] or [each.code for each in own]
    # Provers sketch first, with `sorry`, and give the proof last.
    whole = [code for code in codes if name_of(problem) in _THEOREM.findall(code)] or codes
    if not (finished := [code for code in whole if not _SORRY.search(code)] or whole):
        return None
    proof = finished[-1]
    for earlier in reversed(codes[: codes.index(proof)]):
        lemmas = {*_THEOREM.findall(earlier)}
        is_needed = any(name in proof for name in lemmas) and not _SORRY.search(earlier)
        is_needed = is_needed or bool(_HEADING.fullmatch(earlier))
        if is_needed and lemmas.isdisjoint(_THEOREM.findall(proof)) and _THEOREM.search(proof):
            proof = f"{earlier}\n{proof}"
    return proof


def _tests(problem: Problem) -> ProofTests:
    assert isinstance(problem.tests, ProofTests)
    return problem.tests
