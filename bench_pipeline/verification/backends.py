"""Choosing the back end that a language's answers run in."""

import sys
from collections.abc import Callable

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.environments.building import built
from bench_pipeline.environments.locks import default_pins
from bench_pipeline.errors import BenchError
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.python_toolchain import host_interpreter
from bench_pipeline.sandbox.contract import Backend, Guest, SandboxError
from bench_pipeline.sandbox.packages import Interpreter, Packages
from bench_pipeline.sandbox.processes import LandlockBackend, LocalBackend, UnisolatedBackend
from bench_pipeline.sandbox.toolchain import Toolchain
from bench_pipeline.verification.batches import GUEST_PACKAGE

_ON_THIS_HOST: dict[str, Callable[[Toolchain], Backend]] = {
    "local": LocalBackend,
    "landlock": LandlockBackend,
    "none": UnisolatedBackend,
}
# In the order in which `auto` tries them.
ISOLATING = ("local", "docker", "landlock")
FIXES = {
    "local": "allow unprivileged user namespaces on Linux 5.14 or later (on Ubuntu: sudo sysctl "
    "kernel.apparmor_restrict_unprivileged_userns=0), and remove any `image` setting",
    "docker": "start Docker and let this user reach it (the `docker` group, or DOCKER_HOST)",
    "landlock": "use Linux 6.2 or later with Landlock switched on, and remove any `image` setting",
    "none": "use Linux, or Docker",
}


def backend(name: str, language: Language, settings: Sandbox) -> Backend:
    image = language.settings.image
    if name != "docker":
        if image:
            raise SandboxError(f"the image {image} needs Docker")
        return _ON_THIS_HOST[name](host_toolchain(language))
    from bench_pipeline.sandbox.containers import DockerBackend

    if not image and sys.platform != "linux" and not (image := language.default_image):
        raise SandboxError(f"name an `image` under [language.{language.id}]")
    source = image or host_toolchain(language)
    docker = DockerBackend(source, language.version_command, settings.memory_mb)
    if language.takes_packages:
        python = docker.interpreter() if image else host_interpreter(language.toolchain())
        docker.show(_packages(language, python), python)
    return docker


def host_toolchain(language: Language) -> Toolchain:
    toolchain = language.toolchain()
    if not language.takes_packages:
        return toolchain
    return toolchain.having(_packages(language, host_interpreter(toolchain)))


def _packages(language: Language, python: Interpreter) -> Packages | None:
    """Those that the interpreter lacks. By default an image keeps any NumPy of its own."""
    if (pins := language.pins) is None:
        has_numpy = any(pin.startswith("numpy==") for pin in python.own_packages)
        pins = default_pins() if python.runs_wheels and not has_numpy else ()
    return built(tuple(pin for pin in pins if pin not in python.own_packages), python)


def working_backend(language: Language, settings: Sandbox) -> tuple[Backend, Guest]:
    """The first back end that starts, and the guest that proved it. `auto` never means `none`."""
    faults = []
    language.provide()
    for name in ISOLATING if settings.backend == "auto" else (settings.backend,):
        try:
            found = backend(name, language, settings)
            return found, found.start(GUEST_PACKAGE)
        except SandboxError as error:
            faults.append(f"\n  {name}: {error}\n    Fix: {FIXES[name]}.")
    unsafe = "\nTo run answers with no isolation at all, ask for it with --sandbox none."
    raise BenchError(f"no sandbox works here.{''.join(faults)}{unsafe}")
