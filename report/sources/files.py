"""A file's bytes, unpacked, and its text."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any

import chardet
import pyarrow as pa

from analyses.errors import InputError
from report.sources.limits import MAX_UNPACKED, MAX_UNPACKED_WHOLE, check_unpacked

DETECTED_BYTES = 4 * 2**20
ZIP = b"PK\x03\x04"
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda packed: io.BufferedReader(pa.CompressedInputStream(packed, "zstd")),
}
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


@dataclass(frozen=True)
class File:
    name: str
    open_packed: Callable[[], IO[bytes]]

    @classmethod
    def holding(cls, name: str, contents: bytes) -> "File":
        return cls(name, lambda: io.BytesIO(contents))

    @property
    def plain_size(self) -> int:
        """Its size in bytes, or 0 if it is packed."""
        with self.open_packed() as packed:
            return 0 if packed.read(8) != self.start(8) else packed.seek(0, io.SEEK_END)

    def start(self, size: int) -> bytes:
        with self.binary() as stream:
            return stream.read(size)

    def whole(self) -> io.BytesIO:
        check_unpacked(self.plain_size, MAX_UNPACKED_WHOLE)
        contents = io.BytesIO()
        with self.binary() as stream:
            while piece := stream.read(DETECTED_BYTES):
                check_unpacked(contents.tell() + contents.write(piece), MAX_UNPACKED_WHOLE)
        contents.seek(0)
        return contents

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self.open_packed() as packed, self._unpacked(packed) as stream:
                yield stream
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name} cannot be read: {cause}.") from None

    @contextmanager
    def text(self, encoding: str | None) -> Iterator[IO[str]]:
        encoding = encoding or self._encoding
        try:
            with self.binary() as stream:
                yield io.TextIOWrapper(stream, encoding)
        except (UnicodeError, LookupError):
            raise InputError(
                f"{self.name} cannot be read as {encoding} text. Save it as UTF-8, or name its "
                "encoding in `encoding`, such as cp1252."
            ) from None

    @cached_property
    def _encoding(self) -> str:
        start = self.start(DETECTED_BYTES)
        found = chardet.detect(
            start, max_bytes=DETECTED_BYTES, encoding_era=chardet.EncodingEra.MODERN_WEB
        )["encoding"]
        if found is None:
            raise InputError(
                f"{self.name} is not text, nor in a format that can be read. Save it as CSV."
            )
        return "utf-8" if found == "ascii" else found  # Accents may be still to come.

    def _unpacked(self, packed: IO[bytes]) -> Any:
        signature = packed.read(8)
        packed.seek(0)
        if signature.startswith(ZIP):
            return self._only_member(packed)
        unpack = next(
            (each for start, each in _UNPACKERS.items() if signature.startswith(start)), None
        )
        return unpack(packed) if unpack else packed

    def _only_member(self, packed: IO[bytes]) -> IO[bytes]:
        archive = zipfile.ZipFile(packed)
        size = sum(member.file_size for member in archive.infolist())
        if _WORKBOOK_PARTS & set(archive.namelist()):
            check_unpacked(size, MAX_UNPACKED_WHOLE)
            packed.seek(0)
            return packed
        check_unpacked(size, MAX_UNPACKED)
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
        ]
        if len(members) != 1 or members[0].flag_bits & 1:
            raise InputError(
                f"{self.name} must hold one file, with no password. Unpack the table first."
            )
        return archive.open(members[0])
