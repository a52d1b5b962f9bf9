"""The columns that many tables share."""

from datetime import date
from typing import Annotated, Literal

from bench_pipeline.tables.schema import Row

Form = Literal["completion", "solution", "response"]

RunDate = Annotated[date, "The night, in UTC."]
SuiteId = Annotated[str, "The suite's id in bench.toml."]
EntryId = Annotated[str, "The entry's id in bench.toml."]
ProblemId = Annotated[str, "The problem's id in its suite."]
Sample = Annotated[int, "Which of the entry's answers to the problem, from 0."]
ProblemDigest = Annotated[str, "SHA-256 of the problem; see problem_versions."]
TextDigest = Annotated[str, "SHA-256 of the answer's raw text; see texts."]
ConfigDigest = Annotated[str, "SHA-256 of the entry's model, harness and settings."]
AnswersDigest = Annotated[
    str | None, "SHA-256 of a recorded entry's answers to the suite; null if live."
]
SandboxName = Annotated[str, "The back end: docker, local, landlock or none."]
IsIsolated = Annotated[bool, "False if the sandbox was none."]
ImageId = Annotated[str | None, "The Docker image; for local, a digest of the files mounted."]
ToolchainVersion = Annotated[str, "As the toolchain reports it."]
OperatingSystem = Annotated[str, "The sandbox's operating system."]
Architecture = Annotated[str, "The sandbox's processor architecture."]
Packages = Annotated[str | None, "The Python packages in the sandbox, each as name==version."]
PackagesDigest = Annotated[str | None, "SHA-256 of the packages, except an image's own."]


class FlagRow(Row):
    """Something suspect in an answer or a transcript."""

    kind: str
    evidence: str
