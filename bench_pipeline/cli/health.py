"""`corpus health`."""

from typing import Any

from bench_pipeline.cli.corpus_options import SuitesOption
from bench_pipeline.cli.options import HERE, JsonOption, ProjectOption
from bench_pipeline.errors import InputError, suggestion


def health(
    folder: ProjectOption = HERE, suite: SuitesOption = None, as_json: JsonOption = False
) -> None:
    """Find problems that do not separate entries, and say whether to add problems or samples."""
    from bench_pipeline.files.writing import as_json as json_of
    from bench_pipeline.night.boards import published_night
    from bench_pipeline.terminal.health import print_health
    from bench_pipeline.warehouse.database import query
    from bench_pipeline.warehouse.opening import open_warehouse

    warehouse = open_warehouse(folder)
    day = published_night(warehouse, None)

    def rows_of(view: str) -> list[dict[str, Any]]:
        columns, rows = query(warehouse, f"FROM {view}")
        return [dict(zip(columns, row, strict=True)) for row in rows]

    suites, problems = rows_of("suite_health"), rows_of("problem_health")
    if suite is not None:
        if suite not in (names := [row["suite"] for row in suites]):
            raise InputError(f"{day} scored no suite {suite!r}. {suggestion(suite, names)}")
        suites, problems = ([r for r in rows if r["suite"] == suite] for rows in (suites, problems))
    if as_json:
        print(json_of({"suites": suites, "problems": problems}))
        return
    for position, row in enumerate(suites):
        print(end="\n" * bool(position))
        print_health(row, [each for each in problems if each["suite"] == row["suite"]])
