from bench_pipeline.corpus.problems import CaseTests, Problem
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.taxonomy import catch_all_warning, failure_classes


def test_a_stray_error_or_two_is_no_reason_to_add_rules():
    problem = Problem(id="a", language="x", entry_point="f", tests=CaseTests(cases=[]))
    unmatched = problem, Verdict("compile_error", "no message was parsed")
    assert [catch_all_warning(failure_classes([unmatched] * n), "x") for n in range(4)] == [
        *[None] * 3,
        "100% of the 3 compile errors match no rule. Add rules to the x profile.",
    ]
    assert catch_all_warning(failure_classes([unmatched] * 3), "python") is None
