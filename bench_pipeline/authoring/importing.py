"""Bringing a corpus into a project: from a path, or by name against a pinned digest."""

import filecmp
import hashlib
import http.client
import json
import shutil
import urllib.request
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.config.values import id_like
from bench_pipeline.corpus.formats.loading import bare_name
from bench_pipeline.errors import BenchError, InputError, suggestion
from bench_pipeline.files import resolved
from bench_pipeline.files.atomic import replacing

_MOST_BYTES = 200_000_000
_GITHUB = "https://raw.githubusercontent.com"


class KnownSet(NamedTuple):
    url: str
    sha256: str
    credit: str


KNOWN_SETS = {
    "humaneval": KnownSet(
        f"{_GITHUB}/openai/human-eval"
        "/6d43fb980f9fee3c892a914eda09951f772ad10d/data/HumanEval.jsonl.gz",
        "b796127e635a67f93fb35c04f4cb03cf06f38c8072ee7cee8833d7bee06979ef",
        "OpenAI, MIT licence",
    ),
    "humaneval-plus": KnownSet(
        f"{_GITHUB}/evalplus/humanevalplus_release"
        "/200defce9e3429d28ca215b6dd061c0f7f31c18b/HumanEvalPlus.jsonl.gz",
        "272720b90ac375502c8ed23cd791c2a93dfb22a911641a494da74a426c09f101",
        "the EvalPlus team, Apache-2.0",
    ),
    "humaneval-plus-mini": KnownSet(
        f"{_GITHUB}/evalplus/humanevalplus_release"
        "/200defce9e3429d28ca215b6dd061c0f7f31c18b/HumanEvalPlus-Mini.jsonl.gz",
        "91486741f1627101021fbe50523df08eebb5b0bf5e804b633dcd5ca3c14dbd2f",
        "the EvalPlus team, Apache-2.0",
    ),
    "mbpp-plus": KnownSet(
        f"{_GITHUB}/evalplus/mbppplus_release"
        "/dadf43da556a00f7bacd71cb154f2932757d9144/MbppPlus.jsonl.gz",
        "af43697e8791c4c149bdfd6b489d8b5412507551ac20e28a439f650b8225db63",
        "the EvalPlus team, Apache-2.0",
    ),
}
# Ten problems of our own.
PROOFS = Path(__file__).with_name("proofs.jsonl")


def suite_id_for(source: str) -> str:
    name = bare_name(resolved(Path(source)).name.lower())
    return id_like(name) or "imported"


def download(name: str, folder: Path, mirror: str | None = None) -> Path:
    """A known set's file. A mirror holds it under the same file name."""
    if name not in KNOWN_SETS:
        raise InputError(
            f"{name} is neither a path nor a known set. {suggestion(name, KNOWN_SETS)}"
        )
    known = KNOWN_SETS[name]
    file_name = known.url.rpartition("/")[2]
    url = f"{mirror.rstrip('/')}/{file_name}" if mirror else known.url
    if not url.startswith(("http://", "https://")):
        raise InputError(f"--mirror is {mirror}. Give an http or https URL.")
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            data = response.read(_MOST_BYTES)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise BenchError(
            f"{url} could not be downloaded: {error}. Try --mirror, or a path."
        ) from None
    if (found := hashlib.sha256(data).hexdigest()) != known.sha256:
        raise BenchError(f"{url} has SHA-256 {found}, not {known.sha256}. Nothing was saved.")
    (path := folder / file_name).write_bytes(data)
    return path


def bring_in(source: Path, root: Path) -> Path:
    """The corpus's path within the project, after copying it there if it is a file elsewhere.

    A folder stays where it is: it may be held out, or be a checkout that goes on changing.
    """
    source = source.resolve()
    if source.is_relative_to(root):
        return source.relative_to(root)
    if source.is_dir() or source.suffix == ".yaml":
        return source
    target = root / "corpus" / source.name
    if target.exists() and not filecmp.cmp(target, source, shallow=False):
        raise InputError(f"{target} is there already, and differs. Move it away first.")
    with replacing(target) as draft:
        shutil.copyfile(source, draft)
    return target.relative_to(root)


def suite_table(settings: dict[str, str]) -> str:
    lines = (
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    )
    return "\n[[suite]]\n" + "".join(lines)
