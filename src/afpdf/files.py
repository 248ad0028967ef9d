"""Write files so that a final name never holds a partial one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from afpdf.model.errors import OutputExistsError, OutputFailedError


class Staging:
    """Files written under temporary names, which take their final names together, the first one last."""

    def __init__(self, *, force: bool) -> None:
        self._force = force
        self._staged: dict[Path, Path] = {}

    @property
    def paths(self) -> list[Path]:
        return list(self._staged)

    def create(self, path: Path) -> IO[bytes]:
        self._check(path)
        target = path.resolve()  # a link is written through
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = self._staged.setdefault(path, target.with_name(f".afpdf-{os.urandom(8).hex()}.part"))
        file = temporary.open("wb")
        with suppress(OSError):  # a file that is replaced keeps its permissions
            temporary.chmod(target.stat().st_mode)
        return file

    def write(self, path: Path, data: bytes) -> None:
        with self.create(path) as file:
            file.write(data)

    def commit(self) -> None:
        for path in self._staged:
            self._check(path)
        for path, temporary in reversed(self._staged.items()):
            temporary.replace(path.resolve())

    def discard(self) -> None:
        for temporary in self._staged.values():
            with suppress(OSError):
                temporary.unlink()

    def _check(self, path: Path) -> None:
        if not os.path.lexists(path):
            return
        if path.exists() and not path.is_file():
            raise OutputFailedError(f"{path} is not a regular file. Choose another output, or `-o -` for a stream.")
        if not self._force:
            raise OutputExistsError(f"{path} exists. Pass --force to replace it, or choose another output.")


@contextmanager
def staging(place: Path, *, force: bool) -> Iterator[Staging]:
    """Commit when the block succeeds. `place` names the output in errors."""
    staged = Staging(force=force)
    try:
        yield staged
        staged.commit()
    except OSError as error:
        remedy = "Check the folder's permissions and free space."
        raise OutputFailedError(f"Cannot write {place}: {error.strerror or error}. {remedy}") from None
    finally:
        staged.discard()
