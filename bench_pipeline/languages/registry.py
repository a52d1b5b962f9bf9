"""Finding a language by its id."""

from collections.abc import Mapping

from bench_pipeline.config.sandbox import LanguageSettings
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.python import Python


class Languages:
    def __init__(self, settings: Mapping[str, LanguageSettings]) -> None:
        self._settings = settings

    @property
    def ids(self) -> list[str]:
        return ["python"]

    def __getitem__(self, name: str) -> Language:
        if name not in self.ids:
            raise InputError(f"there is no language {name!r}. {suggestion(name, self.ids)}")
        return Python(self._settings.get(name, LanguageSettings()))

    def using(self, name: str, settings: LanguageSettings) -> "Languages":
        return Languages({**self._settings, name: settings})

    def extension_of(self, name: str) -> str:
        return self[name].extension
