"""A board in Markdown, for the summary of a CI job or a pull request."""

from bench_pipeline.board import figures, remarks
from bench_pipeline.board.board import Board, ScoredRow, having, scored, within
from bench_pipeline.errors import counted
from bench_pipeline.files.writing import as_markdown, markdown_text

_COLUMNS = ("Rank", "Entry", "pass@1", "95% interval", "Problems")


def markdown_summary(board: Board) -> str:
    """Each suite's first window."""
    title = ", ".join(str(part) for part in (board.name, board.run_date) if part)
    blocks = [f"## {markdown_text(title)}"]
    if board.overall:
        ranked = [
            (figures.ranks(row), row.entry, figures.percent(row.pass_at_1), figures.interval(row))
            for row in board.overall
        ]
        blocks += [
            f"### Overall: the mean of {len(board.suites)} suites",
            as_markdown(_COLUMNS[:-1], ranked),
        ]
    for suite in board.suites:
        window = having(board.windows, suite=suite.suite)[0]
        rows = within(board.rows, window)
        cells = [
            (
                figures.ranks(row),
                row.entry,
                figures.percent(row.pass_at_1),
                figures.interval(row),
                row.n_problems,
                *([figures.answered(row)] if isinstance(row, ScoredRow) else []),
            )
            for row in rows
        ]
        scope = f"{window.description}: {counted(window.n_problems, 'problem')}."
        blocks += [
            f"### {markdown_text(suite.suite)}",
            markdown_text(f"{scope} {remarks.headline(rows)}"),
            as_markdown([*_COLUMNS, *(["Answered"] if scored(rows) else [])], cells),
            markdown_text(remarks.power(window)),
            "\n".join(f"- {markdown_text(each)}" for each in remarks.caveats(board, window)),
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"
