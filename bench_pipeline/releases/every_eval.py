"""Aggregate records for Every Eval Ever. Its samples files would disclose held-out problems."""

import json
import re
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, time
from typing import Any

from bench_pipeline.board import figures, remarks
from bench_pipeline.board.board import ScoredRow, having
from bench_pipeline.bundles.contents import DRAFT
from bench_pipeline.config.providers import SERVICES
from bench_pipeline.digests import digest
from bench_pipeline.files.writing import as_json
from bench_pipeline.releases.citation import known, person_names
from bench_pipeline.releases.release import Payload, Release, Staged, encoded
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.site.rendering import slug
from bench_pipeline.tables.scoring import LeaderboardRow, WindowRow

SCHEMA_VERSION = "0.3.0"
_RESERVED = re.compile(r"data|unknown|con|prn|aux|nul|(com|lpt)\d")


def collection_of(release: Release) -> str:
    name = "-".join(re.findall(r"[a-z0-9]+", release.name.lower()))[:100] or slug(release.name)
    return f"{name}-benchmark" if _RESERVED.fullmatch(name) else name


def stage(release: Release) -> Staged:
    """An entry that is not ranked has no record, for its score would travel without the reason."""
    ranked, records = [row for row in release.board.scores if row.rank_low], {}
    for row in ranked:
        # The datastore wants version 4's form. These bits come from the content, so they repeat.
        bits = digest([release.bundle.digest, row.suite, row.entry])[:32]
        folder = f"data/{collection_of(release)}/{release.model_folder(row.model)}"
        records[f"{folder}/{uuid.UUID(bits, version=4)}.json"] = (
            f"{as_json(_record(release, row))}\n"
        )
    missing = [*release.missing_authors()]
    for name in dict.fromkeys(row.model for row in ranked):
        facts = release.model(name)
        table = f"[publish.model.{json.dumps(name, ensure_ascii=False)}]"
        if not facts.id:
            missing.append(f"{table} id: the model as DEVELOPER/NAME")
        if not facts.relationship:
            missing.append(f"{table} relationship: first-party if it is yours, or third-party")
    if not ranked:
        missing.append("[[entry]]: one that is ranked, because the night has none")
    return Staged(encoded(records), missing)


def _record(release: Release, score: ScoredRow) -> Payload:
    facts, config = release.model(score.model), json.loads(score.config or "{}")
    model_id = facts.id or score.model
    timestamp = str(int(datetime.combine(release.day, time(), UTC).timestamp()))
    name = f"{collection_of(release)}.{score.suite}.{score.entry}"
    program, _, version = release.bundle.manifest.generator.partition(" ")
    is_hosted = config.get("provider") in SERVICES.keys() - {"ollama"} and "base_url" not in config
    source = {
        "source_name": release.title,
        "source_type": "evaluation_run",
        "source_organization_name": _organization(release),
        "source_organization_url": release.publication.url,
        "evaluator_relationship": (facts.relationship or "other").replace("-", "_"),
        "additional_details": _details(
            draft=DRAFT if release.is_draft else None,
            bundle_digest=release.bundle.digest,
            registration=release.board.registration and release.board.registration.status,
            conflict_of_interest=score.conflict_of_interest,
            submitted_by=score.submitted_by,
        ),
    }
    model = {
        "name": score.model,
        "id": model_id,
        "developer": facts.id and facts.id.partition("/")[0],
        "inference_platform": config["provider"] if is_hosted else None,
        "additional_details": _details(
            deployment_type="externally_managed" if is_hosted else "unknown",
            model_availability=f"{facts.weights}_weights" if facts.weights else "unknown",
            training_cutoff=score.training_cutoff,
        ),
    }
    return {
        "schema_version": SCHEMA_VERSION,
        "evaluation_id": f"{name}/{model_id}/{timestamp}",
        "evaluation_timestamp": str(release.day),
        "retrieved_timestamp": timestamp,
        "source_metadata": known(source),
        "eval_library": {"name": program, "version": version},
        "model_info": known(model),
        "evaluation_results": [*_results(release, score, config)],
    }


def _organization(release: Release) -> str:
    authors = release.publication.authors
    names = [
        *(each.name for each in authors if not person_names(each)),
        *(each.affiliation for each in authors if each.affiliation),
        *(each.name for each in authors),
    ]
    return names[0] if names else "unknown"


def _results(release: Release, score: ScoredRow, config: dict[str, Any]) -> Iterator[Payload]:
    suite, dataset = score.suite, release.settings.dataset
    given = release.credits.get(suite)
    source = {
        "dataset_name": suite,
        "source_type": "hf_dataset" if dataset else "other",
        "hf_repo": dataset,
        "additional_details": given and _details(**given.model_dump(exclude={"notice"})),
    }
    generation = {
        "generation_args": known(
            {k: config.get(k) for k in ("temperature", "top_p", "max_tokens")}
        ),
        "additional_details": _details(
            entry=score.entry,
            harness=score.harness,
            config_digest=score.config_digest,
            note=score.note,
            samples_per_problem=score.samples,
        ),
    }
    for row in having(release.board.rows, suite=suite, entry=score.entry):
        (window,) = having(release.board.windows, suite=suite, window_id=row.window_id)
        name = suite if row.window_id == ALL else f"{suite}/{row.window_id}"
        details = _details(
            rank_low=row.rank_low,
            rank_high=row.rank_high,
            coverage=row.coverage,
            caveats=" ".join(remarks.caveats(release.board, window)),
        )
        for k, rate in _rates(row) if row.rank_low else ():
            interval = {"lower": rate.ci_low, "upper": rate.ci_high, "confidence_level": 0.95}
            uncertainty = {
                "confidence_interval": interval | {"method": window.interval_method},
                # Problems are what is sampled. Answers to one problem are not independent.
                "num_samples": row.n_problems,
            }
            yield {
                "evaluation_result_id": f"{name}/pass@{k}",
                "evaluation_name": name,
                "source_data": known(source),
                "metric_config": _metric(k, window),
                "score_details": {
                    "score": rate.pass_at_1,
                    "details": details,
                    "uncertainty": uncertainty,
                },
                "generation_config": known(generation),
            }


def _rates(row: LeaderboardRow) -> Iterator[tuple[int, figures.Rate]]:
    yield 1, figures.Rate(row.pass_at_1, row.ci_low, row.ci_high)
    if isinstance(row, ScoredRow):
        yield from ((int(k), figures.pass_at(row, k)) for k in remarks.known_ks([row]))


def _metric(k: int, window: WindowRow) -> Payload:
    return {
        "evaluation_description": window.description,
        "metric_id": "pass_at_k",
        "metric_name": f"pass@{k}",
        "metric_kind": "pass_rate",
        "metric_unit": "proportion",
        "metric_parameters": {"k": k},
        "lower_is_better": False,
        "score_type": "continuous",
        "min_score": 0,
        "max_score": 1,
    }


def _details(**values: object) -> dict[str, str]:
    """The schema takes only text here."""
    return {name: str(value) for name, value in known(values).items()}
