"""The first code to run in a guest: it makes the sources sent with it importable."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# The host supplies these.
SOURCES: dict[str, str] = globals().get("SOURCES", {})
SETTINGS: dict[str, Any] = globals().get("SETTINGS", {})


class SentModules:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != "bench_pipeline":
            return None
        return ModuleSpec(name, self, is_package=name not in SOURCES)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        source = SOURCES.get(module.__name__, "")
        exec(compile(source, f"<{module.__name__}>", "exec"), vars(module))


if SOURCES:
    sys.path[:] = [entry for entry in sys.path if entry]
    sys.meta_path.insert(0, SentModules())
    from bench_pipeline.sandbox.guest.start import start

    start(SETTINGS)
