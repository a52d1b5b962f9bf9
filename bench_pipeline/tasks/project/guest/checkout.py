"""Makes a fresh checkout: the tree, its Python, the changes, and the planted tests.

Nothing of the answer's runs here, so what this prints can be trusted.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

HOME = Path(os.environ.get("HOME", "/"))
# As SWE-bench does, but never in reverse.
_PATCHERS = (
    ["git", "apply", "--whitespace=nowarn"],
    ["patch", "-p1", "--force", "--fuzz=5", "--no-backup-if-mismatch", "--unified"],
)
_TRIAL = {"git": "--check", "patch": "--dry-run"}
_VERSION = "__version__ = version = {0!r}\n__version_tuple__ = version_tuple = {1!r}\n"
_SCRIPT = "#!{0}\nimport sys, {1}\nsys.exit({1}.{2}())\n"
_BY_US = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]


def main(given: dict[str, Any]) -> dict[str, Any]:
    (folder := Path(given.get("folder") or HOME / "project")).mkdir(exist_ok=True)
    os.chdir(folder)
    os.environ |= {"GIT_CEILING_DIRECTORIES": str(folder.parent), "GIT_CONFIG_NOSYSTEM": "1"}
    unpack()
    if given["environment"]:
        install(folder, **given["environment"])
    if "answer" not in given:  # it is for an agent
        for arguments in (["init", "-q"], ["add", "-Af"], [*_BY_US, "commit", "-qm", "Start"]):
            subprocess.run(["git", *arguments], check=True)
        return {}
    before = stamps()
    if refusal := apply(given["answer"]):
        return {"fault": "answer", "said": refusal}
    after = stamps()
    changed = sorted(path for path in before.keys() | after if before.get(path) != after.get(path))
    discarded = [path for path in changed if is_discarded(path, given)]
    restore(discarded, [path for path in discarded if path in before])
    if refusal := apply(given["hidden"]):
        return {"fault": "hidden", "said": refusal}
    # So that a test cannot pass by noticing only that a file has changed.
    for path in map(Path, given["hidden_paths"] if given["stirs"] else ()):
        if path.suffix == ".py" and path.is_file():
            path.write_bytes(path.read_bytes() + b"\n\n")
    kept = [path for path in changed if path not in discarded]
    tests = given["tests"] or [path for path in kept if re.search(given["runs"], path)]
    tests = [path for path in tests if Path(path).is_file()]
    (HOME / "tests.txt").write_text(shlex.join(f"./{e}" if e[0] == "-" else e for e in tests))
    planted = os.urandom(6).hex()
    for path in tests if given["planted"] else ():
        plant(Path(path), given["planted"], planted)
    return {"discarded": discarded, "tests": tests, "planted": planted}


def unpack(*paths: str) -> None:
    options = ["--no-same-owner", "--no-wildcards", "--"]
    subprocess.run(["tar", "-xzf", os.environ["TREE"], *options, *paths], check=True)


def install(
    folder: Path, python: str, name: str | None, version: str, roots: list[str], **rest: Any
) -> None:
    """A virtual environment of a few files, which lead to the shared packages and to the tree."""
    own = os.environ.get("INTERPRETER")
    program = Path(f"{own}/bin/python{python}" if own else sys.executable)
    (programs := HOME / "venv/bin").mkdir(parents=True)
    (site := HOME / f"venv/lib/python{python}/site-packages").mkdir(parents=True)
    (HOME / "venv/pyvenv.cfg").write_text(f"home = {program.parent}\n")
    for alias in ("python", "python3"):
        (programs / alias).symlink_to(program)
    lines = [str(folder / root) for root in roots]
    scripts = dict(rest["scripts"])
    if packages := os.environ.get("PACKAGES"):
        lines.append(f"import site; site.addsitedir({packages!r})")
        for package in metadata.distributions(path=[packages]):
            scripts |= {
                e.name: e.value for e in package.entry_points.select(group="console_scripts")
            }
    for command, target in scripts.items():
        module, _, function = target.partition("[")[0].replace(" ", "").partition(":")
        (script := programs / Path(command).name).unlink(missing_ok=True)
        script.write_text(_SCRIPT.format(programs / "python", module, function))
        script.chmod(0o755)
    (site / "project.pth").write_text("\n".join(lines))
    if name:
        (about := site / f"{name.replace('-', '_')}-{version}.dist-info").mkdir()
        (about / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
    if (written := rest["version_file"]) and Path(written).parent.is_dir():
        numbers = tuple(map(int, re.findall(r"\d+", version)))
        Path(written).write_text(_VERSION.format(version, numbers))


def stamps() -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {}
    for parent, folders, files in os.walk("."):
        for path in (os.path.join(parent, name)[2:] for name in (*folders, *files)):
            about = os.lstat(path)
            if about.st_mode >> 12 != 4:  # which is a folder's
                found[path] = (about.st_mtime_ns, about.st_ino, about.st_size, about.st_mode)
    return found


def apply(diff: str) -> str | None:
    """All of it, or else none of it and the reason."""
    if not diff.strip():
        return None
    data, said = (diff.removesuffix("\n") + "\n").encode(errors="replace"), b""
    for command in _PATCHERS:
        # One that changes a file twice fails a trial run of `patch`, but not one of git's.
        tried = subprocess.run([*command, _TRIAL[command[0]]], input=data, capture_output=True)
        if not tried.returncode:
            tried = subprocess.run(command, input=data, capture_output=True)
            return "it applies only in part" if tried.returncode else None
        said = said or tried.stderr
    return " ".join(said.decode(errors="replace").split())[:300] or "it is not a diff"


def is_discarded(path: str, given: dict[str, Any]) -> bool:
    if Path(path).is_symlink() or path in given["hidden_paths"]:
        return True
    # A file in the place of a folder would keep the hidden changes out.
    if any(each.startswith(f"{path}/") for each in given["hidden_paths"]):
        return True
    return path not in given["unprotected"] and bool(re.search(given["protected"], path))


def restore(discarded: list[str], original: list[str]) -> None:
    # Links first, so that no other path is reached through one.
    for path in sorted(map(Path, discarded), key=lambda path: not path.is_symlink()):
        if path.is_dir() and not path.is_symlink():
            subprocess.run(["rm", "-rf", "--", path], check=True)
        elif os.path.lexists(path):
            path.unlink()
    if original:
        unpack(*original)


def plant(path: Path, tests: dict[str, str], name: str) -> None:
    """`tests` are by a text that the file must have."""
    text = path.read_bytes()
    for sign, test in tests.items():
        text += b"\n\n" + test.replace("{name}", name).encode() if sign.encode() in text else b""
    path.write_bytes(text)


if __name__ == "__main__":
    print(json.dumps(main(json.load(sys.stdin))))
