"""`doctor`: what this host can do."""

from bench_pipeline.cli.console import listening
from bench_pipeline.cli.options import HERE, LanguageOption, ProjectOption, SandboxOption
from bench_pipeline.errors import BenchError


def doctor(
    folder: ProjectOption = HERE, language: LanguageOption = None, sandbox: SandboxOption = None
) -> None:
    """Show which sandboxes work, and run each language's self-tests.

    A missing toolchain fails the check only if the project uses that language.
    """
    from bench_pipeline.config.sandbox import Sandbox
    from bench_pipeline.project import languages_at, project_at
    from bench_pipeline.verification import checkup
    from bench_pipeline.verification.backends import ISOLATING

    project = project_at(folder)
    languages = project.languages if project else languages_at(folder)
    settings = project.config.sandbox if project else Sandbox()
    settings = settings.model_copy(update={"backend": str(sandbox)} if sandbox else {})
    needed = (
        {language}
        if language
        else {name for name in languages.ids if not languages.is_shipped(name)}
    )
    if project and not language:
        suites = project.without_draft_suites().config.suites
        needed |= {project.problems(suite)[0].language for suite in suites}
    faults = []

    def show(name: str, found: checkup.Readiness) -> None:
        label = "FAILED" if found.status == "failed" else found.status
        print(
            f"{label:8}{name:12}" + "\n".join(found.lines).replace("\n", "\n" + " " * 20),
            flush=True,
        )
        if found.status == "failed" or (found.status == "absent" and name in needed):
            faults.append(name)

    if not language:
        print("Sandboxes")
        for name in ISOLATING:
            show(name, checkup.sandbox_readiness(name, languages["python"]))
        print("\nLanguages")
    for name in [language] if language else languages.ids:
        with listening() as listener:
            found = checkup.language_readiness(languages[name], settings, listener.progress(name))
        show(name, found)
    if faults:
        raise BenchError(f"not ready: {', '.join(faults)}.")
