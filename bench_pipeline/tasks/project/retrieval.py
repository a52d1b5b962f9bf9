"""The files that a model is shown: those whose words best match the statement, by BM25."""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping

from bench_pipeline.digests import digest
from bench_pipeline.files.atomic import locked, replacing
from bench_pipeline.sandbox.toolchain import cache_folder
from bench_pipeline.tasks.project.paths import tests_among
from bench_pipeline.tasks.project.trees import Tree

MOST_CHARACTERS = 120_000
_MOST_FILES = 10
_K1, _B = 1.2, 0.75
# A word in a file's path counts as this many in its text.
_PATH_WEIGHT = 10


def retrieved(tree: Tree, statement: str, extension: str) -> dict[str, str]:
    """Whole files, the best first. The choice is kept, because it reads all of the tree."""
    note = cache_folder() / "trees" / f"{digest([tree.name, statement, extension])}.json"
    with locked(note.with_name("retrieval.lock")):
        if not note.exists():
            with replacing(note) as draft:
                draft.write_text(json.dumps(_chosen(tree, statement, extension)), "utf-8")
    return tree.texts(json.loads(note.read_text("utf-8")))


def _chosen(tree: Tree, statement: str, extension: str) -> list[str]:
    is_test = tests_among(tree.paths).search
    source = (path for path in tree.paths if path.endswith(f".{extension}") and not is_test(path))
    texts, chosen, room = tree.texts(source), list[str](), MOST_CHARACTERS
    for path in _ranked(texts, statement)[: 2 * _MOST_FILES]:
        if len(texts[path]) <= room and len(chosen) < _MOST_FILES:
            chosen.append(path)
            room -= len(texts[path])
    return chosen


def _ranked(texts: Mapping[str, str], statement: str) -> list[str]:
    counts = {
        path: Counter(_words(f"{path} " * _PATH_WEIGHT + text)) for path, text in texts.items()
    }
    usual = sum(each.total() for each in counts.values()) / max(1, len(counts))
    holding = {word: sum(word in each for each in counts.values()) for word in _words(statement)}
    rarity = {w: math.log(1 + (len(counts) - n + 0.5) / (n + 0.5)) for w, n in holding.items()}

    def score(path: str) -> float:
        own = counts[path]
        damping = _K1 * (1 - _B + _B * own.total() / usual)
        return sum(weight * own[word] / (own[word] + damping) for word, weight in rarity.items())

    # A file that the statement names comes first.
    return sorted(counts, key=lambda path: (path not in statement, -score(path), path))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z_][a-z0-9_]+", text.lower())
