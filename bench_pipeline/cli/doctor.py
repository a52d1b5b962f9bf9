"""`doctor`: what this host can do."""

from bench_pipeline.cli.options import HERE, ProjectOption
from bench_pipeline.errors import BenchError


def doctor(folder: ProjectOption = HERE) -> None:
    """Show which sandboxes work on this host."""
    from bench_pipeline.config.sandbox import Sandbox
    from bench_pipeline.project import languages_at
    from bench_pipeline.verification.backends import working_backend

    language = languages_at(folder)["python"]
    working = 0
    for name in ("local", "docker"):
        try:
            backend, guest = working_backend(language, Sandbox(backend=name))
        except BenchError as error:
            print(f"{name}: {error}")
            continue
        guest.close()
        working += 1
        print(f"{name}: works, with {backend.platform}")
    if not working:
        raise BenchError("no sandbox works here.")
