"""Running uv on packages that have no wheel. Building one runs its author's code, so that is done
in a workspace from which only the package index can be reached."""

import base64
import io
import os
import re
import shlex
import tempfile
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from uv import find_uv_bin

from bench_pipeline.config.agents import Address
from bench_pipeline.environments.installer import uv_pip
from bench_pipeline.errors import InputError
from bench_pipeline.sandbox.contract import SandboxError
from bench_pipeline.sandbox.toolchain import inside
from bench_pipeline.sandbox.workspace import session
from bench_pipeline.sandbox.workspace.view import view_for

# Inside, the folder for what it makes.
MADE = f"{session.WORKSPACE}/made"
_PACKED = f"{session.HOME}/made.txt"
_MOST_BYTES = 400 << 20
_MOST_S = 1800


def uv_pip_isolated(
    arguments: Sequence[str], requirements: Sequence[str], python: Path, into: Path
) -> None:
    """What it leaves in MADE is copied into the folder, as plain files."""
    uv, (index, addresses) = Path(find_uv_bin()), _index()
    program = inside(python)
    script = (
        f"mkdir {MADE} && {shlex.join([inside(uv), 'pip', *arguments, '-q', '-p', program])} && "
        f"cd {MADE} && {shlex.quote(program)} -m zipfile -c ../made.zip * && "
        f"base64 ../made.zip > {_PACKED}"
    )
    certificates = [*filter(None, [os.environ.get("SSL_CERT_FILE")])]
    installation = [python.parents[1] / name for name in ("bin", "lib", "include")]
    variables = {"UV_DEFAULT_INDEX": index, "UV_SYSTEM_CERTS": "true", "NO_COLOR": "1"}
    planned = session.Session(
        view=view_for(python, [uv, *installation, *map(Path, certificates)], None, []),
        command=["/bin/sh", "-c", script],
        environment=variables
        | ({"SSL_CERT_FILE": inside(certificates[0])} if certificates else {}),
        network=addresses,
        files={f"{session.HOME}/wanted.txt": "\n".join(requirements)},
        input_file=f"{session.HOME}/wanted.txt",
        results=[_PACKED],
        most_result_bytes=_MOST_BYTES,
        timeout_s=_MOST_S,
    )
    try:
        finished = session.run_once(planned)
        if finished.status:
            raise InputError(f"uv says: {' '.join(finished.errors.split())[:1000]}")
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(finished.files[_PACKED]))) as made:
            made.extractall(into)
    except (SandboxError, zipfile.BadZipFile, KeyError, ValueError) as error:
        raise InputError(f"a package has no wheel, and cannot be built here: {error}") from None


@cache
def _index() -> tuple[str, list[Address]]:
    """As uv's own settings have it, with the host of its files. No password goes along."""
    with tempfile.TemporaryDirectory() as folder:
        asking = ["compile", "-", "--no-header"]
        said = uv_pip([*asking, "--emit-index-url"], ["setuptools"], Path(folder))
        said += uv_pip([*asking, "--format", "pylock.toml"], ["setuptools"], Path(folder))
    urls = [re.sub(r"//[^/]*@", "//", each) for each in re.findall(r'https?://[^\s"]+', said)]
    places = (urlsplit(each) for each in urls)
    hosts = {
        Address(str(e.hostname), e.port or (443 if e.scheme == "https" else 80)) for e in places
    }
    return urls[0], sorted(hosts)
