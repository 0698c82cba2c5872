"""A file's bytes, within the limit on their size."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO, Literal

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from newsdesk.tables.layout import Layout

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

_CHUNK_BYTES = 2**20


@dataclass(frozen=True)
class RawFile:
    """Bytes that can be read more than once."""

    name: str  # for messages
    suffix: str  # in lower case, without that of any compression
    open: Opener
    layout: Layout  # its member is None once a zip has used it
    kind: Literal["text", "workbook", "parquet", "classes"] = "text"
    packed: bool = False
    files: dict[str, Opener] = field(default_factory=dict)  # of classes, as CLASS/NAME

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def chunks(self) -> Iterator[bytes]:
        size = 0
        with self.open() as file:
            while chunk := file.read(_CHUNK_BYTES):
                size += len(chunk)
                check_size(size, self.name)
                yield chunk

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For formats that are read from their end, which a decompressor does slowly."""
        if self.packed:
            sum(map(len, self.chunks()))  # refuses too much before holding any of it
        with io.BytesIO(b"".join(self.chunks())) if self.packed else self.open() as file:
            yield file


def suffix_of(name: str) -> str:
    return PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def check_size(size: int, name: str) -> None:
    if size > limits.TABLE_BYTES:
        raise NewsdeskError(
            f"{name} holds more than the limit of {limits.TABLE_BYTES:,} bytes, once unpacked. "
            "Use fewer rows or columns."
        )


@contextmanager
def reporting_damage(name: str, *errors: type[BaseException]) -> Iterator[None]:
    """Word a library's `errors`, and those that any reader of broken bytes raises."""
    errors += (EOFError, OSError, OverflowError, RuntimeError, ValueError)
    try:
        yield
    except (NewsdeskError, MemoryError):
        raise
    except errors as error:
        raise NewsdeskError(
            f"{name} is damaged or cut short ({str(error).strip()}). Download or save it again."
        ) from None
