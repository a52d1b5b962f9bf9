"""Staging and uploading, by the target's name. An extra is imported only when it is used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.releases import every_eval, heritage, huggingface
from bench_pipeline.releases.receipts import Receipts
from bench_pipeline.releases.release import Release, Staged
from bench_pipeline.releases.service import Client, Service
from bench_pipeline.tables.releases import ReceiptRow


@dataclass(frozen=True)
class Target:
    name: str
    with_eval_results: bool = False
    is_production: bool = False
    is_final: bool = False

    def stage(self, release: Release) -> Staged:
        match self.name:
            case "huggingface":
                return huggingface.stage(release, self.with_eval_results)
            case "zenodo":
                from bench_pipeline.releases import zenodo

                return zenodo.stage(release)
            case "software-heritage":
                return heritage.stage(release)
        return every_eval.stage(release)

    def service(self) -> Service:
        if self.name == "software-heritage":
            return heritage.heritage_service()
        if self.name == "zenodo":
            from bench_pipeline.releases import deposits

            return deposits.zenodo_service(self.is_production)
        from bench_pipeline.releases import hub

        return hub.hub_service()

    def sender(
        self, release: Release, staged: Staged
    ) -> Callable[[Client, Receipts], list[ReceiptRow]]:
        """What sends the staged bytes: never what is in their folder."""
        require_uploadable(release, staged)
        files = staged.files
        if self.name == "software-heritage":
            return partial(heritage.upload, files=files, version=release.version)
        if self.name == "zenodo":
            from bench_pipeline.releases import deposits

            record = release.settings.zenodo_record if self.is_production else None
            return partial(deposits.upload, files=files, record=record, is_final=self.is_final)
        from bench_pipeline.releases import hub

        action = hub.upload_dataset if self.name == "huggingface" else hub.propose_records
        return partial(action, files=files, release=release)


def require_uploadable(release: Release, staged: Staged) -> None:
    if release.is_draft:
        reasons = release.blockers or ["its bundle was written with --draft"]
        raise BenchError(_listed("a draft is never uploaded, and this is one:", reasons))
    if staged.missing:
        raise InputError(_listed("nothing was sent. Add these to bench.toml:", staged.missing))


def _listed(heading: str, lines: list[str]) -> str:
    return "\n  ".join([heading, *lines])
