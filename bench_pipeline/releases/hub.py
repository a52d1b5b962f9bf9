"""Uploading to the Hugging Face Hub: a dataset and its Space, or a pull request of records."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase

from bench_pipeline.errors import BenchError, InputError, abbreviated
from bench_pipeline.releases import about, dataset
from bench_pipeline.releases.every_eval import collection_of
from bench_pipeline.releases.huggingface import EVAL_RESULTS, SPACE, space_id
from bench_pipeline.releases.receipts import Receipts
from bench_pipeline.releases.release import Files, Release
from bench_pipeline.releases.service import Client, Service
from bench_pipeline.releases.sources import REPORT_FIGURES, REPORT_FILES
from bench_pipeline.site.folder import OWN_FILES
from bench_pipeline.tables.releases import ReceiptRow, ReceiptState

try:
    import huggingface_hub as hf
    from huggingface_hub import constants
    from huggingface_hub.errors import HfHubHTTPError
except ImportError:
    raise InputError("this upload needs an extra: pip install 'bench-pipeline[publish]'") from None

DATASTORE = "evaleval/EEE_datastore"
# Every release has this file, and a repository made on the Hub's site may begin with the others.
_SIGN = {"dataset": "evidence/manifest.sha256", "space": "leaderboard.schema.json"}
_OF_A_NEW_ONE = {".gitattributes", "README.md", "LICENSE", "index.html", "style.css"}
# What an earlier release may have left, and this one may lack. Nothing else is deleted.
_REPLACED = {
    "dataset": [
        about.NOTICE,
        *map(dataset.table_path, dataset.TABLES),
        *(f"report/{name}" for name in REPORT_FILES),
        f"report/{REPORT_FIGURES}",
    ],
    "space": [*OWN_FILES],
}


def hub_service() -> Service:
    return Service.named("Hugging Face", "https://huggingface.co", "HF_ENDPOINT", "HF_TOKEN")


@contextmanager
def _api(client: Client) -> Iterator[hf.HfApi]:
    service = client.service
    # Telemetry asks the default address for a list, and Xet has an HTTP client of its own.
    constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True
    hf.set_client_factory(lambda: Client(service, client.tell))
    try:
        yield hf.HfApi(endpoint=service.url, token=service.token)
    except (HfHubHTTPError, RuntimeError, ValueError) as error:
        # The library wraps a refused card, and whatever befalls a large file.
        cause = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if isinstance(cause, HfHubHTTPError):
            raise BenchError(service.refusal(cause.response)) from None
        raise (cause if isinstance(cause, BenchError) else error) from None
    finally:
        hf.close_session()


def upload_dataset(
    client: Client, receipts: Receipts, files: Files, release: Release
) -> list[ReceiptRow]:
    space = {n.partition("/")[2]: data for n, data in files.items() if n.startswith(f"{SPACE}/")}
    own = {n: data for n, data in files.items() if n.partition("/")[0] not in (SPACE, EVAL_RESULTS)}
    repositories = ("dataset", release.settings.dataset, own), ("space", space_id(release), space)
    noted = []
    with _api(client) as api:
        for kind, name, content in repositories:
            commit = _tagged(api, kind, str(name), content, release)
            place = f"{kind}s/{name}"
            url = f"{client.service.url}/{place}" + f"/tree/{release.version}" * (kind == "dataset")
            noted.append(receipts.add("published", remote_id=place, identifier=commit, url=url))
    return noted


def _tagged(api: hf.HfApi, kind: str, name: str, files: Files, release: Release) -> str:
    """The version's commit. Unchanged files make no commit, so any step can be done again."""
    sdk = "static" if kind == "space" else None
    api.create_repo(name, repo_type=kind, exist_ok=True, space_sdk=sdk)
    if any(tag.name == release.version for tag in api.list_repo_refs(name, repo_type=kind).tags):
        return str(api.repo_info(name, repo_type=kind, revision=release.version).sha)
    there = api.list_repo_files(name, repo_type=kind)
    if _SIGN[kind] not in there and (others := sorted({*there} - _OF_A_NEW_ONE)):
        raise InputError(
            f"the {kind} {name} holds other work ({abbreviated(others, 3)}), and was left alone. "
            f"Set `{kind}` in [publish] to a new or empty one."
        )
    stale = [
        hf.CommitOperationDelete(path)
        for path in there
        if path not in files and any(fnmatchcase(path, each) for each in _REPLACED[kind])
    ]
    commit = api.create_commit(
        name,
        [*stale, *_additions(files)],
        repo_type=kind,
        commit_message=f"Release {release.version}",
        commit_description=f"Bundle {release.bundle.digest}",
    )
    api.create_tag(name, repo_type=kind, tag=release.version, revision=commit.oid)
    return commit.oid


def _additions(files: Files) -> Sequence[hf.CommitOperationAdd]:
    return [hf.CommitOperationAdd(path, data) for path, data in files.items()]


def propose_records(
    client: Client, receipts: Receipts, files: Files, release: Release
) -> list[ReceiptRow]:
    """The title names the bundle, which is how a pull request whose reply was lost is found."""
    title = f"Add {collection_of(release)} of {release.day}, bundle {release.bundle.digest[:12]}"
    with _api(client) as api:
        proposed = api.get_repo_discussions(
            DATASTORE,
            repo_type="dataset",
            author=api.whoami()["name"],
            discussion_type="pull_request",
        )
        same = next((e for e in proposed if e.title == title and e.status != "closed"), None)
        number = same.num if same else None
        if not same:
            number = api.create_commit(
                DATASTORE,
                _additions(files),
                repo_type="dataset",
                commit_message=title,
                commit_description=f"Aggregate records of bundle {release.bundle.digest}.",
                create_pr=True,
            ).pr_num
    state: ReceiptState = "published" if same and same.status == "merged" else "pending"
    url = f"{client.service.url}/datasets/{DATASTORE}/discussions/{number}"
    return [receipts.add(state, remote_id=number, url=url)]
