"""A program that follows the last release's docs keeps working. What is newer may still change."""

from bench_pipeline_tests.promises.surface import in_the_code, in_the_reference, released


def test_every_name_in_the_last_releases_docs_is_still_there():
    def pairs(subjects):
        return {(subject, name) for subject, names in subjects for name in ["", *names]}

    gone = pairs(released().items()) - pairs([*in_the_reference(), *in_the_code()])
    assert not gone, "put these back, or unlist them and give the upgrade step in CHANGELOG.md"
