"""The static site: a folder for each night, and the latest night again at the top."""

from datetime import date
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bench_pipeline.project import Project
from bench_pipeline.publishing import figures
from bench_pipeline.publishing.board import load_board
from bench_pipeline.publishing.exports import board_csv, board_json
from bench_pipeline.stats.intervals import ALPHA
from bench_pipeline.warehouse.atomic import replacing
from bench_pipeline.warehouse.tables.scoring import LEADERBOARD


def page_of(project: Project, day: date) -> Path:
    is_latest = day == project.warehouse.dates(LEADERBOARD)[-1]
    return (project.site if is_latest else project.site / str(day)) / "index.html"


def write_site(project: Project, day: date) -> Path:
    """Returns the night's page."""
    templates = Environment(
        loader=PackageLoader("bench_pipeline.publishing"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with project.warehouse.lock("site"):
        board = load_board(project.warehouse, day)
        page = templates.get_template("leaderboard.html").render(
            name=project.config.benchmark.name, board=board, figures=figures, alpha=ALPHA
        )
        files = {
            "index.html": page,
            "leaderboard.json": board_json(board) + "\n",
            "leaderboard.csv": board_csv(board),
        }
        for folder in {project.site / str(day), page_of(project, day).parent}:
            for name, text in files.items():
                with replacing(folder / name) as draft:
                    draft.write_text(text, "utf-8", newline="")
    return page_of(project, day)
