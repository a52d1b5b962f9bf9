"""Finding a language: among a project's own profiles, else those that are shipped."""

import shutil
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from bench_pipeline.config.sandbox import LanguageSettings
from bench_pipeline.config.values import id_like
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.files import read_toml
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.lean import Lean
from bench_pipeline.languages.profile import PROFILE_FILE, Description, Profile
from bench_pipeline.languages.python import Python

BUILT_IN: dict[str, Callable[..., Language]] = {"python": Python, "lean": Lean}
_SHIPPED = Path(__file__).with_name("profiles")


class Languages:
    def __init__(self, settings: Mapping[str, LanguageSettings], own: Path | None = None) -> None:
        """`own` is a project's folder of profiles."""
        self._settings = settings
        self._own = own
        self._loaded: dict[str, Language] = {}

    @classmethod
    def without_project(cls) -> "Languages":
        """The shipped ones, and those under the current folder."""
        return cls({}, Path("languages").absolute())

    @cached_property
    def _folders(self) -> dict[str, Path]:
        places = [_SHIPPED, self._own] if self._own else [_SHIPPED]
        profiles = (path for place in places for path in sorted(place.glob(f"*/{PROFILE_FILE}")))
        return {path.parent.name.lower(): path.parent for path in profiles}

    @property
    def ids(self) -> list[str]:
        return sorted(self._folders)

    def is_shipped(self, name: str) -> bool:
        return self._folders[name].parent == _SHIPPED

    def own_folder(self, name: str) -> Path | None:
        return None if self.is_shipped(name) else self._folders[name]

    def __getitem__(self, name: str) -> Language:
        if name not in self._folders:
            fix = f"{suggestion(name, self.ids)} To add it, write languages/{name}/{PROFILE_FILE}."
            raise InputError(f"there is no language {name!r}. {fix}")
        if name not in self._loaded:
            self._loaded[name] = self._load(name, self._folders[name])
        return self._loaded[name]

    def _load(self, name: str, folder: Path) -> Language:
        settings = self._settings.get(name, LanguageSettings())
        if built_in := BUILT_IN.get(name):
            return built_in(name, read_toml(Description, folder / PROFILE_FILE), settings)
        from bench_pipeline.languages.profiled import ProfiledLanguage

        return ProfiledLanguage(name, read_toml(Profile, folder / PROFILE_FILE), folder, settings)

    def using(self, name: str, settings: LanguageSettings) -> "Languages":
        return Languages({**self._settings, name: settings}, self._own)

    def extension_of(self, name: str) -> str:
        return self[name].extension

    def called(self, label: str) -> str:
        """The id of the language that a foreign format names by its id or its extension."""
        if label in self._folders:
            return label
        return next((name for name in self.ids if self[name].extension == label), label)


def write_profile(project: Path, name: str, like: str) -> Path:
    """A copy of a shipped profile, to be changed into another language's."""
    shipped = [path.parent.name for path in sorted(_SHIPPED.glob("*/calls.j2"))]
    if like not in shipped:
        raise InputError(f"there is no profile {like!r} to start from. {suggestion(like, shipped)}")
    if name != id_like(name) or not name:
        raise InputError(
            f"{name!r} cannot be a language's id. Use one such as {id_like(name) or 'zig'!r}."
        )
    if name in BUILT_IN:
        raise InputError(f"{name} is built in, and no profile can replace it. Use another id.")
    if (folder := project / "languages" / name).exists():
        raise InputError(f"{folder} is already there. Remove it to have it written again.")
    folder.mkdir(parents=True)
    for file in (_SHIPPED / like).iterdir():
        shutil.copyfile(file, folder / file.name)
    return folder
