"""Choosing the back end that a language's answers run in."""

import sys

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.errors import BenchError
from bench_pipeline.languages.language import Language
from bench_pipeline.sandbox.contract import Backend, Guest, SandboxError
from bench_pipeline.sandbox.processes import LocalBackend, UnisolatedBackend
from bench_pipeline.verification.verdicts import GUEST_PACKAGE

FIXES = {
    "local": "allow unprivileged user namespaces on Linux 5.14 or later (on Ubuntu: sudo sysctl "
    "kernel.apparmor_restrict_unprivileged_userns=0), and remove any `image` setting",
    "docker": "start Docker and let this user reach it (the `docker` group, or DOCKER_HOST)",
    "none": "use Linux, or Docker",
}


def backend(name: str, language: Language, settings: Sandbox) -> Backend:
    image = language.settings.image
    if name != "docker":
        if image:
            raise SandboxError(f"the image {image} needs Docker")
        return (LocalBackend if name == "local" else UnisolatedBackend)(language.toolchain())
    from bench_pipeline.sandbox.containers import DockerBackend

    if not image and sys.platform != "linux" and not (image := language.default_image):
        raise SandboxError(f"name an `image` under [language.{language.id}]")
    return DockerBackend(
        image or language.toolchain(), language.version_command, settings.memory_mb
    )


def working_backend(language: Language, settings: Sandbox) -> tuple[Backend, Guest]:
    """The first back end that starts, and the guest that proved it. `auto` never means `none`."""
    faults = []
    for name in ("local", "docker") if settings.backend == "auto" else (settings.backend,):
        try:
            found = backend(name, language, settings)
            return found, found.start(GUEST_PACKAGE)
        except SandboxError as error:
            faults.append(f"\n  {name}: {error}\n    Fix: {FIXES[name]}.")
    unsafe = "\nTo run answers with no isolation at all, ask for it with --sandbox none."
    raise BenchError(f"no sandbox works here.{''.join(faults)}{unsafe}")
