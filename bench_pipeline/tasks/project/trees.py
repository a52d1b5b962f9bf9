"""The files that a task starts from, without their history."""

import io
import tarfile
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from bench_pipeline.corpus.problems import Problem, ProjectTests
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError
from bench_pipeline.files.atomic import locked, replacing
from bench_pipeline.sandbox.toolchain import cache_folder
from bench_pipeline.tasks.kind import Obstacle
from bench_pipeline.tasks.project.git import GitError, git, git_text

# Or an archive would lack what the repository keeps out of its releases, such as its tests.
_AS_STORED = "* -export-ignore -export-subst -text -ident -filter\n"


@dataclass(frozen=True)
class Tree:
    # Its commit, or the digest of its files.
    name: str
    clone: Path | None = field(default=None, compare=False)
    files: Mapping[str, str] = field(default_factory=dict, compare=False)
    packed: bytes | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, problem: Problem, tests: ProjectTests, repos: Path | None) -> "Tree":
        if not tests.commit:
            return cls(digest(tests.files), files=tests.files)
        places = (f"{problem.repository}{end}" for end in ("", ".git"))
        if repos and (clone := next((repos / e for e in places if (repos / e).is_dir()), None)):
            return cls(tests.commit, clone)
        fix = "Clone it there, or name the folder that holds it with --repos or a suite's `repos`."
        place = Path(repos or "repos", str(problem.repository))
        raise InputError(f"{problem.id} needs a clone at {place}. {fix}")

    @cached_property
    def paths(self) -> list[str]:
        """Of its plain files."""
        if not self.clone:
            return sorted(self.files)
        listed = self._git("ls-tree", "-r", "-z", self.name).decode(errors="replace")
        entries = (each.partition("\t") for each in listed.split("\0"))
        return [path for about, _, path in entries if about.startswith("100")]

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Of those that it has, and that are text."""
        known = set(self.paths)
        wanted = [path for path in dict.fromkeys(paths) if path in known and "\n" not in path]
        if not self.clone:
            return {path: self.files[path] for path in wanted}
        asked = "".join(f"{self.name}:{path}\n" for path in wanted)
        said, texts = io.BytesIO(self._git("cat-file", "--batch", given=asked)), {}
        for path in wanted:
            if (size := said.readline().split()[-1]).isdigit():
                with suppress(UnicodeDecodeError):
                    texts[path] = said.read(int(size) + 1)[:-1].decode()
        return texts

    def archive(self) -> Path:
        path = cache_folder() / "trees" / f"{self.name}.tar.gz"
        with locked(path.with_suffix(".lock")):
            if not path.exists():
                with replacing(path) as draft:
                    draft.write_bytes(self.packed or self._pack())
                    draft.chmod(0o644)  # answers run as another user
                path.parent.chmod(0o700)  # and it may be private
        return path

    def portable(self) -> "Tree":
        return replace(self, clone=None, files={}, packed=self.archive().read_bytes())

    def _git(self, *arguments: str, given: str = "", folder: Path | None = None) -> bytes:
        assert self.clone
        try:
            return git(folder or self.clone, *arguments, given=given)
        except GitError as error:
            fault = f"its commit {self.name[:12]} cannot be read from the clone: {error}"
            raise Obstacle("no_commit", fault) from None

    def _pack(self) -> bytes:
        if self.clone:
            objects = git_text(self.clone, "rev-parse", "--git-path", "objects").strip()
            with tempfile.TemporaryDirectory() as name:
                git(borrower := Path(name), "init", "-q", "--bare", "--template=")
                (borrower / "objects/info/alternates").write_text(
                    f"{(self.clone / objects).resolve()}\n"
                )
                (borrower / "info").mkdir()
                (borrower / "info/attributes").write_text(_AS_STORED)
                return self._git("archive", "--format=tar.gz", "-3", self.name, folder=borrower)
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
            for path, text in self.files.items():
                member = tarfile.TarInfo(path)
                member.size, member.mode = len(text.encode()), 0o755 if text[:2] == "#!" else 0o644
                archive.addfile(member, io.BytesIO(text.encode()))
        return packed.getvalue()
