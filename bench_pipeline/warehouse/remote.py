"""A copy of a warehouse in a folder or in S3. It has the warehouse's own paths."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from pyarrow import fs

from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files.atomic import replacing

_S3_SETTINGS = "Check the bucket, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL."


class Remote:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url if "://" in url else "")
        if parts.scheme not in ("", "file", "s3") or "@" in parts.netloc or not url.strip():
            raise InputError(
                "name a folder, or s3://BUCKET/FOLDER with its keys in the environment."
            )
        self.url, self.is_folder = url, parts.scheme != "s3"
        with self._reaching():
            self._files, base = fs.FileSystem.from_uri(
                url if parts.scheme else os.path.realpath(Path(url).expanduser())
            )
        self.base: str = base.rstrip("/")

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Of its files by path, as they were when first asked for."""
        with self._reaching():
            every = fs.FileSelector(self.base, allow_not_found=True, recursive=True)
            found = self._files.get_file_info(every)
        return {each.path[len(self.base) + 1 :]: each.size for each in found if each.is_file}

    def read(self, path: str) -> bytes:
        """Empty if it has no such file."""
        if not self.sizes.get(path):
            return b""
        with self._reaching(), self._files.open_input_stream(f"{self.base}/{path}", None) as file:
            return bytes(file.read())

    def write(self, path: str, content: bytes) -> None:
        if self.is_folder:
            with replacing(Path(self.base, path)) as draft:
                draft.write_bytes(content)
        else:  # an object appears whole, or not at all
            with (
                self._reaching(),
                self._files.open_output_stream(f"{self.base}/{path}", None) as to,
            ):
                to.write(content)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            advice = "" if self.is_folder else f" {_S3_SETTINGS}"
            raise BenchError(f"{self.url}: {str(error).rstrip('.')}.{advice}") from None
