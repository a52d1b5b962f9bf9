"""The pages on writing, hardening and holding out problems print what they say they do."""

from bench_pipeline_tests.docs.pages import blocks, page, shell
from bench_pipeline_tests.support.projects import cli


def test_a_problem_is_written_hardened_and_held_out(tmp_path):
    cli("init", tmp_path)
    settings = tmp_path / "bench.toml"
    place = 'path = "corpus/starter"\n'
    settings.write_text(settings.read_text().replace(place, f"{place}held_out = 0.3\n"))
    for name in ("problems.md", "improving-problems.md", "held-out.md"):
        printed = " ".join(shell(tmp_path, *blocks(page(name))).split())
        shown = (each for each in blocks(page(name), "text") if not each.startswith("bench-"))
        for line in "".join(shown).splitlines():
            assert " ".join(line.removesuffix("...").split()) in printed
