import ast
import random
import sys

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from scipy import stats

from bench_pipeline.bundles.audit import audit_of, faults_of
from bench_pipeline.recompute import estimates, numerics, script
from bench_pipeline.recompute.signatures import is_signed
from bench_pipeline_tests.support.projects import recompute
from bench_pipeline_tests.support.registered import bundle_of, random_night, resealed
from bench_pipeline_tests.support.sampling import sample

# Settings that a night declares, and facts that are checked only against one another.
NOT_DERIVED = {
    *("schema_version", "seed", "min_coverage", "step", "n_variants", "n_unregistered", "gap"),
    *("n_nights", "rank"),
}


def test_the_script_imports_only_the_standard_library_and_defines_no_name_twice():
    tree = ast.parse(script(), feature_version=(3, 10))
    modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    modules |= {a.name for n in ast.walk(tree) if isinstance(n, ast.Import) for a in n.names}
    assert {name.partition(".")[0] for name in modules} <= sys.stdlib_module_names
    names = [node.name for node in tree.body if hasattr(node, "name")]
    targets = (t for node in tree.body if isinstance(node, ast.Assign) for t in node.targets)
    names += [each.id for t in targets for each in ast.walk(t) if isinstance(each, ast.Name)]
    assert len(names) == len(set(names))


def test_distributions_agree_with_scipy():
    rng = random.Random(0)
    for _ in range(60):
        a, b = (10 ** rng.uniform(-1, 4) for _ in "ab")
        p, freedom, t = rng.choice([0.025, 0.975]), 10 ** rng.uniform(0.3, 4), rng.gauss(0, 4)
        assert numerics.beta_quantile(p, a, b) == pytest.approx(stats.beta.ppf(p, a, b), abs=1e-10)
        assert numerics.t_cdf(t, freedom) == pytest.approx(stats.t.cdf(t, freedom), rel=1e-8)
        assert numerics.t_quantile(0.975, freedom) == pytest.approx(stats.t.ppf(0.975, freedom))


def test_reference_values():
    assert estimates.flip_p([3, -1, 2, 0, 5, 4, -2, 1]) == 0.171875
    assert estimates.flip_p([1] * 15 + [-1] * 5) == pytest.approx(0.04138946533)
    assert estimates.flip_p([0, 0]) == 1
    assert estimates.flip_p([1] * 900 + [-1] * 800) == pytest.approx(
        stats.binomtest(800, 1700).pvalue
    )
    assert estimates.holm_adjusted([0.01, 0.04, 0.03, 0.005]) == pytest.approx(
        [0.03, 0.06, 0.06, 0.02]
    )
    ends = estimates.rate_ends([1, 0.9, 0.7, 0.2, 0], [10] * 5, range(5), "clopper-pearson", 0)
    assert ends == pytest.approx((0.147971, 0.915592), abs=1e-6)


def test_signatures_agree_with_the_library_that_makes_them():
    rng = random.Random(1)
    for _ in range(4):
        key, message = Ed25519PrivateKey.from_private_bytes(rng.randbytes(32)), rng.randbytes(99)
        parts = [key.public_key().public_bytes_raw(), key.sign(message), message]
        assert is_signed(*parts)
        for index, part in enumerate(parts):
            changed = bytearray(part)
            changed[rng.randrange(len(part))] ^= 1 << rng.randrange(8)
            assert not is_signed(*parts[:index], bytes(changed), *parts[index + 1 :])


@pytest.mark.parametrize("seed", sample(range(2, 10), 3))
def test_two_implementations_agree_on_random_nights(tmp_path, seed):
    random_night(tmp_path, seed)
    audit = audit_of(bundle_of(tmp_path, is_draft=True))
    assert audit.failures == [] and audit.n_figures > 300


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rich")
    random_night(folder, 1)
    return bundle_of(folder, is_draft=True)


def numbers_in(value, path=()):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(each, (*path, key))
    elif type(value) in (int, float):
        yield path


def test_every_kind_of_published_number_is_recomputed(rich):
    by_kind = {}
    for path in numbers_in(rich.json("leaderboard.json")):
        by_kind.setdefault(tuple(key for key in path if isinstance(key, str)), path)
    derived = {kind: path for kind, path in by_kind.items() if kind[-1] not in NOT_DERIVED}
    tables = {"rows", "comparisons", "windows", "contamination", "reliability", "funnel"}
    assert {kind[0] for kind in derived} >= {*tables, "language_comparisons", "overall"}
    # One audit for all the changes would let a loud one hide a quiet one, so each must be named.
    board = rich.json("leaderboard.json")
    for kind, (*way, last) in derived.items():
        if kind[0] != "registration" and kind[-1] not in ("samples", "confidence_low"):
            holder = board
            for key in way:
                holder = holder[key]
            holder[last] += 1 if type(holder[last]) is int else 1e-4
    faults = faults_of(resealed(rich, {"leaderboard.json": board}))
    for table, name, *_ in derived:
        if table not in ("registration", "revisions") and name not in ("samples", "confidence_low"):
            place = {"windows": "", "language_comparisons": "languages"}.get(table, table)
            assert any(place in each and f": {name} " in each for each in faults), (table, name)


def test_a_revision_cannot_be_renumbered_or_left_out_of_the_chain(rich):
    board = rich.json("leaderboard.json")
    board["revisions"][0]["revision"] += 1
    assert "not as in revisions.jsonl" in str(
        faults_of(resealed(rich, {"leaderboard.json": board}))
    )
    last = rich.files["revisions.jsonl"].decode().splitlines(keepends=True)[-1]
    assert "left out" in str(faults_of(resealed(rich, {"revisions.jsonl": last})))


def test_the_script_runs_alone_and_names_a_fault(rich, tmp_path):
    rich.write(tmp_path)
    passed = recompute(tmp_path)
    assert passed.returncode == 0, passed.stdout + passed.stderr
    assert rich.digest in passed.stdout and "DRAFT" in passed.stdout
    assert "do not show that the verdicts are true" in passed.stdout
    (tmp_path / "pooled.jsonl").write_text("")
    failed = recompute(tmp_path)
    assert (failed.returncode, failed.stderr) == (1, "") and "FAILED pooled.jsonl" in failed.stdout
