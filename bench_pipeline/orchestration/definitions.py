"""What workspace.yaml loads: the definitions of the project in the working folder."""

from pathlib import Path

from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.project import Project

definitions = build_definitions(Project.load(Path.cwd()))
