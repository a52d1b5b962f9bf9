"""checklist.md: what has been checked, and what is left for a person before submitting."""

from collections.abc import Iterable, Mapping, Sequence

from bench_pipeline.config.file import Config
from bench_pipeline.files.writing import markdown_text
from bench_pipeline.findings.worthiness import Check, Decision


def checklist(
    decision: Decision,
    rules: Sequence[Check],
    form: Mapping[str, str],
    notes: Sequence[str],
    config: Config,
) -> str:
    category, disclosure = config.report.category, config.publication.ai_disclosure
    tasks = [
        *notes,
        "Read the PDF: run pdflatex manuscript.tex twice, in this folder.",
        "Endorsement: an author who is new to the category needs one before submitting.",
        f"Category: confirm that {category} fits."
        if category
        else "Category: choose one, such as cs.SE, cs.PL or cs.LG.",
        f"Disclosure: confirm that this covers all significant use of generative AI: {disclosure}"
        if disclosure
        else "Disclosure: arXiv requires significant use of generative AI to be reported.",
        "Rights: the package has the public problems and the answers. Confirm that you may "
        "publish them, and choose the paper's licence, which cannot be taken back.",
        "Submit arxiv.tar.gz yourself, with pdflatex as the processor. Do not send the PDF.",
    ]
    blocks = [
        "# Before you submit",
        f"## Publication checks: {decision.decision.replace('_', ' ')}",
        _boxes(decision.checks),
        "## arXiv's rules",
        _boxes(rules),
        "## For a person",
        "\n".join(f"- [ ] {markdown_text(task)}" for task in tasks),
        "## For arXiv's form",
        *(f"{name.capitalize()}:\n\n    {text}" for name, text in form.items() if text),
    ]
    return "\n\n".join(blocks) + "\n"


def _boxes(checks: Iterable[Check]) -> str:
    return "\n".join(
        f"- [{' ' if reason else 'x'}] {markdown_text(name)}"
        + (f" (**red line** `{red_line}`)" if red_line else "")
        + (f": {markdown_text(reason)}" if reason else "")
        for name, reason, red_line in checks
    )
