"""The signing key and the salt of commitments, in a folder that git ignores."""

import secrets
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from bench_pipeline.errors import InputError
from bench_pipeline.files import read_text
from bench_pipeline.files.atomic import replacing

KEY_FILE = "registry/private/key.pem"
SALT_FILE = "registry/private/salt"


def signing_key(
    root: Path, given: Path | None, may_create: bool
) -> tuple[Ed25519PrivateKey, Path | None]:
    """The key, and its file if that was made just now."""
    path = given or root / KEY_FILE
    if given or path.exists():
        return _read_key(path), None
    if not may_create:
        raise InputError(f"{path} is missing. Pass the log's signing key with --key FILE.")
    create_key(path)
    return _read_key(path), path


def _read_key(path: Path) -> Ed25519PrivateKey:
    try:
        key = serialization.load_pem_private_key(read_text(path).encode(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        fix = "`openssl genpkey -algorithm ed25519` makes one."
        raise InputError.at(path, None, f"it is not an Ed25519 key in PEM with no password. {fix}")
    return key


def create_key(path: Path) -> None:
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    _keep(path, pem)


def read_salt(root: Path) -> str | None:
    return read_text(root / SALT_FILE).strip() if (root / SALT_FILE).exists() else None


def new_salt() -> str:
    return secrets.token_hex(32)


def keep_salt(root: Path, salt: str) -> None:
    _keep(root / SALT_FILE, f"{salt}\n".encode())


def _keep(path: Path, secret: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    (path.parent / ".gitignore").write_text("*\n")
    with replacing(path) as draft:
        draft.touch(0o600)
        draft.write_bytes(secret)
