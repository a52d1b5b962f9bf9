"""`pip install`, done by uv in a fraction of the time: VENV/bin/python .ci/install.py ARGUMENTS

uv reads none of pip's settings, so those that say how to reach an index are passed on to it.
"""

import ast
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

CONSTRAINTS = Path(__file__).parents[1] / "constraints.txt"
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
# pip's name for a setting, then uv's, and what uv puts between several values.
VARIABLES = [
    ("index-url", "UV_INDEX_URL", None),
    ("extra-index-url", "UV_EXTRA_INDEX_URL", " "),
    ("find-links", "UV_FIND_LINKS", ","),
    ("trusted-host", "UV_INSECURE_HOST", " "),
    ("cert", "SSL_CERT_FILE", None),
    ("client-cert", "SSL_CLIENT_CERT", None),
    ("proxy", "HTTP_PROXY", None),
    ("proxy", "HTTPS_PROXY", None),
]


def pip_settings() -> dict[str, str]:
    listing = subprocess.check_output([*PIP, "config", "list"], text=True)
    pairs = [line.split("=", 1) for line in listing.splitlines()]
    return {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")  # a later one wins
        for key, value in pairs
        if key.startswith(section)
    }


def uv_variables(settings: Mapping[str, str]) -> dict[str, str]:
    # As pip does: look in every index, and trust the system's certificates.
    variables = {"UV_INDEX_STRATEGY": "unsafe-best-match", "UV_SYSTEM_CERTS": "true", **os.environ}
    if bundle := os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE"):
        variables["SSL_CERT_FILE"] = bundle
    for setting, name, separator in VARIABLES:
        if value := settings.get(setting):
            variables[name] = separator.join(value.split()) if separator else value
    return variables


def install(arguments: list[str]) -> int:
    settings, pip = pip_settings(), [*PIP, "install", "--quiet"]
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        uv.append("--no-index")
    if (
        subprocess.call([*pip, "-c", CONSTRAINTS, "uv"]) == 0
        and subprocess.call([*uv, *arguments], env=uv_variables(settings)) == 0
    ):
        return 0
    print("uv could not install it. Trying pip, which takes a few minutes.", file=sys.stderr)
    return subprocess.call([*pip, *arguments])


if __name__ == "__main__":
    sys.exit(install(sys.argv[1:]))
