"""Staging for Hugging Face: a dataset with its card, a static Space, and `.eval_results`."""

import json
import re
from collections import defaultdict

from bench_pipeline.board import figures
from bench_pipeline.bundles.contents import DRAFT
from bench_pipeline.errors import InputError
from bench_pipeline.files.writing import markdown_text
from bench_pipeline.releases import about, dataset
from bench_pipeline.releases.citation import as_yaml, citation_cff, known
from bench_pipeline.releases.release import Files, Payload, Release, Staged, encoded, under
from bench_pipeline.releases.space import site_of

SPACE, EVAL_RESULTS = "space", "eval-results"

# SPDX ids that the Hub has, in lower case. It refuses a card with any other.
_HUB_LICENSES = re.compile(
    r"apache-2\.0|mit|isc|unlicense|zlib|mpl-2\.0|bsl-1\.0|bsd-[23]-clause|cc0-1\.0|epl-[12]\.0"
    r"|cc-by(-nc)?(-sa|-nd)?-4\.0|cc-by(-nc|-sa|-nc-sa|-nc-nd)?-3\.0|cdla-sharing-1\.0"
    r"|cdla-permissive-[12]\.0|[al]?gpl-3\.0|gpl-2\.0|lgpl-2\.1|odbl|odc-by|pddl"
)
_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M")


def space_id(release: Release) -> str | None:
    return release.settings.space or release.settings.dataset


def stage(release: Release, with_eval_results: bool = False) -> Staged:
    tables = dataset.dataset_rows(release)
    files = encoded({"README.md": _card(release, tables), "CITATION.cff": citation_cff(release)})
    files |= {dataset.table_path(t): dataset.as_parquet(t, rows) for t, rows in tables.items()}
    files |= about.notice_files(release)
    files |= under("evidence", release.bundle.files) | under("report", release.report)
    files |= under(SPACE, site_of(release.bundle) | encoded({"README.md": _space_card(release)}))
    if with_eval_results:
        files |= under(EVAL_RESULTS, _eval_results(release))
    missing = [*release.missing_terms()]
    if not release.settings.dataset:
        missing.append("[publish] dataset: the repository on the Hub, as OWNER/NAME")
    return Staged(files, missing)


def _card(release: Release, tables: dataset.Dataset) -> str:
    n_rows, name = sum(map(len, tables.values())), release.settings.dataset
    front = {
        "pretty_name": release.title,
        **_licenses(release),
        "language": ["code"],
        "task_categories": ["text-generation"],
        "size_categories": [_SIZES[min(max(len(str(n_rows)) - 3, 0), len(_SIZES) - 1)]],
        "tags": [
            "code",
            "evaluation",
            "leaderboard",
            "bench-pipeline",
            *["draft"] * release.is_draft,
        ],
        "configs": [
            {
                "config_name": table.name,
                **({"default": True} if table is dataset.SCOREBOARD else {}),
                "data_files": [{"split": "test", "path": dataset.table_path(table)}],
            }
            for table in tables
        ],
    }
    text = about.rendered(
        "card.md",
        release,
        tables=[(table, len(rows)) for table, rows in tables.items()],
        space=space_id(release),
        source=json.dumps(name or "path/to/this/folder"),
        revision=f', revision="{release.version}"' if name else "",
    )
    return f"---\n{as_yaml(front)}---\n\n{text}"


def _licenses(release: Release) -> Payload:
    """Every one in the dataset, so that the results' own does not seem to cover the problems."""
    stated = [release.publication.license]
    stated += [each.license if each else None for each in release.credits.values()]
    ids = {name: _hub_license(name) for name in stated}
    listed = [*dict.fromkeys(ids.values())]
    fields: Payload = {"license": listed if len(listed) > 1 else listed[0]}
    if others := [name.lower() for name, own in ids.items() if name and own == "other"]:
        fields["license_name"] = re.sub(r"[^a-z0-9.-]", "-", "-and-".join(others))
        # The Hub takes a URL or LICENSE, and a LICENSE in the repository may be its owner's.
        if repository := release.settings.dataset:
            card = f"https://huggingface.co/datasets/{repository}/blob/{release.version}/README.md"
            fields["license_link"] = f"{card}#licence-and-credit"
    return fields


def _hub_license(spdx: str | None) -> str:
    if not spdx:
        return "unknown"
    name = re.sub(r"-only$|-or-later$|(?:(?<=odbl)|(?<=odc-by)|(?<=pddl))-1\.0$", "", spdx.lower())
    return name if _HUB_LICENSES.fullmatch(name) else "other"


def _space_card(release: Release) -> str:
    front = {
        "title": release.title,
        "sdk": "static",
        "app_file": "index.html",
        "tags": ["leaderboard"],
        "datasets": [release.settings.dataset] if release.settings.dataset else None,
    }
    lines = [about.abstract(release), "The dataset of the same version has the evidence and terms."]
    return f"---\n{as_yaml(known(front))}---\n\n{markdown_text(' '.join(lines))}\n"


def _eval_results(release: Release) -> Files:
    """A file for each model's own repository. Only `notes` can hold an interval or a harness.

    The Hub shows them only for a dataset that it has accepted as a benchmark, with an eval.yaml
    that names a framework on its list. Bench Pipeline is not on it, so no eval.yaml is written.
    """
    if not (name := release.settings.dataset):
        raise InputError(
            '--eval-results names the dataset in each file. Add dataset = "OWNER/NAME" to '
            "[publish] in bench.toml."
        )
    results = defaultdict(list)
    file_name = f".eval_results/{name.partition('/')[2]}.yaml"
    for row in (row for row in release.board.scores if row.rank_low):
        notes = (
            f"{f'{DRAFT} ' * release.is_draft}pass@1 as a fraction, with 95% interval "
            f"{figures.interval(row)} on {row.n_problems} problems; entry {row.entry}, "
            f"harness {row.harness}, version {release.version}."
        )
        results[f"{release.model_folder(row.model)}/{file_name}"].append(
            {
                "dataset": {"id": name, "task_id": row.suite},
                "value": row.pass_at_1,
                "date": str(release.day),
                "source": {"url": f"https://huggingface.co/datasets/{name}", "name": release.name},
                "notes": notes,
            }
        )
    return encoded({path: as_yaml(entries) for path, entries in results.items()})
