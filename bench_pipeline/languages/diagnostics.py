"""A compiler's messages, parsed and sorted into classes by a profile's rules."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bench_pipeline.languages.profile import Description, Rule

CATCH_ALL = "unclassified", "other"
CATEGORIES = {
    "canonical": "A warning about style, such as `==` where the language prefers `is`. It does not "
    "affect the score.",
    "surface": "An error that is easy to fix, such as `&&` for `and`, or a missing import.",
    "structural": "A misunderstanding of the language, such as an `Option` used as its value.",
    CATCH_ALL[1]: "No rule matched. A profile that misses over 20% of errors gets a warning.",
}
MOST_DIAGNOSTICS = 50


class Diagnostic(NamedTuple):
    severity: str
    code: str | None
    message: str
    line: int | None
    failure_class: str
    category: str

    def __str__(self) -> str:
        code, place = f"[{self.code}]" * bool(self.code), f"line {self.line}: " * bool(self.line)
        return f"{place}{self.severity}{code}: {self.message}"


def diagnose(profile: Description, output: str, code: str, lines_before: int) -> list[Diagnostic]:
    """`lines_before` is how many lines precede the answer in the file that was compiled."""
    lines = code.split("\n")
    found = []
    for fields in _parsed(profile, output):
        severity = str(fields.get("severity") or "error").lower()
        if "error" not in severity and "warn" not in severity:
            continue
        number = int(fields["line"]) - lines_before if str(fields.get("line")).isdecimal() else 0
        line = number if 0 < number <= len(lines) else None
        is_error = "error" in severity
        if not is_error and line is None and number:  # about our code around the answer
            continue
        message = str(fields["message"]).encode(errors="replace").decode()[:500]
        texts = {"code": str(fields.get("code") or ""), "message": message}
        texts["source"] = lines[line - 1][:1000] if line else ""
        rules = (rule for rule in profile.rules if (rule.category != "canonical") == is_error)
        rule = next((rule for rule in rules if _applies(rule, texts)), None)
        kind = (rule.name, rule.category) if rule else CATCH_ALL
        found.append(
            Diagnostic(
                "error" if is_error else "warning", texts["code"] or None, message, line, *kind
            )
        )
    return sorted(found, key=lambda each: each.severity != "error")[:MOST_DIAGNOSTICS]


def _applies(rule: Rule, texts: Mapping[str, str]) -> bool:
    return all(re.search(getattr(rule, name) or "", text) for name, text in texts.items())


def _parsed(profile: Description, output: str) -> Iterator[dict[str, Any]]:
    settings = profile.diagnostics
    if settings.pattern:
        yield from (
            each.groupdict() for each in re.finditer(settings.pattern, output, re.MULTILINE)
        )
        return
    for record in _json_objects(output):
        fields = {str(name): _at(record, path) for name, path in (settings.fields or {}).items()}
        if fields["message"]:
            yield fields


def _json_objects(output: str) -> Iterator[Any]:
    """Compilers put plain text around their JSON, and a long array may have been cut."""
    position = 0
    while (position := output.find("{", position)) >= 0:
        try:
            record, position = json.JSONDecoder().raw_decode(output, position)
        except (ValueError, RecursionError):
            position += 1
        else:
            yield record


def _at(record: Any, path: str) -> Any:
    try:
        for step in path.split("."):
            record = record[int(step) if step.isdecimal() else step]
    except (LookupError, TypeError):
        return None
    return record
