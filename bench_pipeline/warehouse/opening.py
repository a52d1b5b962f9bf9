"""Opening a project's warehouse, whichever release wrote it."""

from pathlib import Path

from bench_pipeline.errors import InputError
from bench_pipeline.project import WAREHOUSE_FOLDER, Project, project_root
from bench_pipeline.tables.schema import FORMAT_VERSION
from bench_pipeline.warehouse import layout
from bench_pipeline.warehouse.migration import is_format_1, migrate_format_1
from bench_pipeline.warehouse.store import Warehouse


def open_warehouse(project: Project | Path) -> Warehouse:
    """Given a project's folder, what is stored can be read even while bench.toml is broken."""
    root = (project_root(project) if isinstance(project, Path) else project.root) / WAREHOUSE_FOLDER
    if is_format_1(root):
        migrate_format_1(Warehouse(root))
    elif (mark := layout.read_format(root)) and (
        version := mark.get("format_version")
    ) != FORMAT_VERSION:
        fault = f"it has format version {version}, and this release reads up to {FORMAT_VERSION}."
        raise InputError.at(root / layout.FORMAT_FILE, None, f"{fault} Upgrade bench-pipeline.")
    return Warehouse(root)
