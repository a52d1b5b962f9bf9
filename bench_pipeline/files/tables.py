"""Tables as people save them: delimited text, workbooks and Parquet."""

import csv
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files.opening import opened_bytes
from bench_pipeline.files.text import read_text

Rows = Iterator[tuple[int, dict[str, Any]]]
_Grid = Iterable[tuple[int, Sequence[Any]]]

PARQUET, WORKBOOKS = (".parquet", ".pq"), (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (*PARQUET, *WORKBOOKS, ".csv", ".tsv")
_MOST_TITLE_LINES = 50
_TWO_WORDS = (
    *("problem_id", "task_id", "model_name", "added_at", "training_cutoff"),
    *("cost_usd", "input_tokens", "output_tokens", "latency_s"),
)


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@lru_cache(maxsize=4096)
def column_name(text: str) -> str:
    name = re.sub(r"\W+", "_", text.lower()).strip("_")
    return next((each for each in _TWO_WORDS if each.replace("_", "") == name), name)


def table_rows(path: Path, keys: Sequence[str], needed: str, keeps_spaces: bool = False) -> Rows:
    """By the columns' names as they are written. The header is the first row that has one of
    `keys`, and `needed` says what to do if none has."""
    if suffix_of(path) in PARQUET:
        from bench_pipeline.files.parquet import parquet_rows

        return enumerate(parquet_rows(path), start=1)
    is_workbook = suffix_of(path) in WORKBOOKS
    grid = _sheet(path, keys) if is_workbook else _delimited(path, keys, keeps_spaces)
    if grid is None:
        raise InputError.at(path, None, f"no line is a header with {keys[0]}. {needed}")
    return _under_header(path, iter(grid))


def _is_header(cells: Iterable[object], keys: Collection[str]) -> bool:
    names = [column_name(str(each)) for each in cells if each != ""]
    return len(names) > 1 and not set(keys).isdisjoint(names)


def _under_header(path: Path, grid: Iterator[tuple[int, Sequence[Any]]]) -> Rows:
    line, header = next(grid)
    labels = [str(each).strip() for each in header]
    require_distinct(names := [*map(column_name, labels)], path, line)
    for line, row in grid:
        if any(str(each).strip() for each in row[len(names) :]):
            fix = "Put quotes round a value that holds the separator."
            raise InputError.at(path, line, f"it has more cells than the header. {fix}")
        is_like_header = row and str(row[0]).strip().lower() == labels[0].lower()
        if is_like_header and [column_name(str(each)) for each in row] == names:
            continue  # files that were joined end to end
        if any(str(each).strip() for each in row):
            yield line, dict(zip(labels, row, strict=False))


def require_distinct(names: list[str], path: Path, line: int) -> None:
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError.at(path, line, f"two columns are named {twice[0]}. Rename one.")


def _delimited(path: Path, keys: Collection[str], keeps_spaces: bool) -> _Grid | None:
    if not (text := read_text(path, limits.TEXT, limits.RESULTS)).strip():
        raise InputError.at(path, None, "it is empty. Check the path.")
    for skipped, line in enumerate(islice(_lines(text), _MOST_TITLE_LINES)):
        for separator in ",;\t|":
            if _is_header(line[:100_000].strip().split(separator), keys):
                limits.COLUMNS.check(line.count(separator) + 1, path, skipped + 1)
                limits.CELLS.check(text.count(separator), path)
                lines = islice(_lines(text), skipped, None)
                return _cells(path, lines, skipped, separator, keeps_spaces)
    return None


def _lines(text: str) -> Iterator[str]:
    """StringIO would copy the text at four bytes a character."""
    return (found[0] for found in re.finditer(r".*\n|.+", text))


def _cells(
    path: Path, lines: Iterable[str], skipped: int, separator: str, keeps_spaces: bool
) -> _Grid:
    csv.field_size_limit(limits.CSV_CELL.most)  # a column may hold whole answers
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=not keeps_spaces, strict=True)
    line = skipped
    try:
        for row in reader:
            yield (line := skipped + reader.line_num), row
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.CSV_CELL.error(path, line + 1, "a cell") from None
        raise InputError.at(path, line + 1, f"it is not CSV: {error}. Check its quotes.") from None


def _sheet(path: Path, keys: Collection[str]) -> _Grid | None:
    from python_calamine import CalamineError, CalamineWorkbook

    found = {}
    with opened_bytes(path, limits.TEXT) as file:
        try:
            if zipfile.is_zipfile(file):
                size = sum(each.file_size for each in zipfile.ZipFile(file).infolist())
                limits.EXPANDED_WORKBOOK.check(size, path)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name)
                limits.CELLS.check(sheet.total_height * sheet.total_width, path)
                rows = [*enumerate(sheet.to_python(skip_empty_area=False), start=1)]
                headers = (n for n, row in rows[:_MOST_TITLE_LINES] if _is_header(row, keys))
                if line := next(headers, None):
                    found[name] = rows[line - 1 :]
        except (CalamineError, zipfile.BadZipFile) as error:
            fault = f"it cannot be read as a workbook ({error}). Save it again, or as CSV."
            raise InputError.at(path, None, fault) from None
    if len(found) > 1:
        names = " and ".join(map(repr, found))
        raise InputError.at(path, None, f"the sheets {names} each have a table. Save one alone.")
    return next(iter(found.values()), None)
