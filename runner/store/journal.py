"""An append-only JSON Lines file, on which ledgers are built."""

import os
import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from runner.errors import RunError
from workspaces.files import sync

RecordT = TypeVar("RecordT", bound=BaseModel)


class Journal(ABC, Generic[RecordT]):
    """An append-only file of records.

    Append only under the folder's lock. A thread that holds `lock` has the next line.
    """

    def __init__(self, path: Path, records: TypeAdapter[RecordT]) -> None:
        self.length = 0
        self.lock = threading.RLock()
        self._path = path
        content = path.read_bytes() if path.exists() else b""
        # A line without its newline was torn by a kill or a full disk, and never counted.
        self._size = content.rfind(b"\n") + 1
        for line in content[: self._size].splitlines():
            self._count(self._parse(line, records))

    def append(self, record: RecordT) -> None:
        self._write(record, record.model_dump_json().encode())

    def append_line(self, line: bytes, records: TypeAdapter[RecordT]) -> None:
        """Append a line that another machine wrote, byte for byte."""
        self._write(self._parse(line, records), line)

    def content(self) -> bytes:
        return self._path.read_bytes()[: self._size] if self._size else b""

    def _write(self, record: RecordT, line: bytes) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self.lock:
            with self._path.open("ab") as file:
                file.truncate(self._size)
                file.write(line + b"\n")
                file.flush()
                os.fsync(file.fileno())
            if not self._size:
                sync(self._path.parent)
            self._size += len(line) + 1
            self._count(record)

    @abstractmethod
    def _note(self, record: RecordT) -> None:
        """Take in a record, which is line `length`."""

    def _count(self, record: RecordT) -> None:
        self.length += 1
        self._note(record)

    def _parse(self, line: bytes, records: TypeAdapter[RecordT]) -> RecordT:
        try:
            return records.validate_json(line)
        except ValidationError as error:
            raise RunError(
                f"{self._path}:{self.length + 1}: this line is damaged. Restore the file, or cut "
                "it off before this line and resume the run."
            ) from error
