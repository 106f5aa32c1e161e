"""Entries in a folder. Each is whole or absent, whoever else writes there and however they end."""

import os
import uuid
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

MOST_BYTES = 1_000_000_000

_CHECKSUM = 4
_BLOCK = 4096
# Most work is done in a few milliseconds.
_POLL_SECONDS = 0.002


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def get(self, key: str) -> bytes | None:
        """None if there is no such entry, or it is damaged."""
        try:
            with (path := self._path(key)).open("rb", buffering=0) as file:
                checksum, content = file.read(_CHECKSUM), file.readall()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)
        return content if checksum == _checksum(key, content) else None

    def put(self, key: str, content: bytes) -> None:
        """On a full disk the work is only not kept."""
        scratch = self._path(uuid.uuid4().hex)
        with suppress(OSError):
            try:
                scratch.write_bytes(_checksum(key, content) + content)
                scratch.replace(self._path(key))
            except BaseException:
                scratch.unlink(missing_ok=True)
                raise

    @contextmanager
    def reserved(self, key: str) -> Iterator[None]:
        """Keep other processes from doing the same work meanwhile."""
        with ExitStack() as stack:
            with suppress(OSError):
                lock = FileLock(self.folder / f"{key}.lock")
                stack.enter_context(lock.acquire(poll_interval=_POLL_SECONDS))
            yield

    def prune(self, most: int = MOST_BYTES) -> None:
        """Remove the entries that were used longest ago, until the rest fit."""
        entries = []
        for path in self.folder.glob("*.kept"):
            with suppress(OSError):
                entries.append((path.stat(), path))
        for status, path in sorted(entries, key=lambda each: -each[0].st_mtime_ns):
            if (most := most - max(status.st_size, _BLOCK)) < 0:
                with suppress(OSError):
                    path.unlink()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.kept"


def _checksum(key: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(_CHECKSUM)
