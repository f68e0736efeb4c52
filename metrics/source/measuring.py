"""Measure a folder or a file."""

from pathlib import Path

from metrics.errors import MeasureError
from metrics.source.analysis import analyse
from metrics.source.cache import analyse_cached
from metrics.source.discovery import is_python, is_test, module_name, python_files
from metrics.source.facts import Unreadable
from metrics.source.profiles import PROFILES
from metrics.source.results import Measurement, Skipped
from metrics.source.scoring import SourceFile, score
from workspaces.contents import printable

MAX_FILE_BYTES = 2 * 1024 * 1024


def measure(path: str | Path, *, profile: str = "strict", cache: bool = True) -> Measurement:
    """Measure the Python source at `path`. Files that cannot be read are listed in `skipped`."""
    if profile not in PROFILES:
        raise MeasureError(f"unknown profile '{profile}'. Choose from: {', '.join(PROFILES)}.")
    root, chosen = Path(path).resolve(), PROFILES[profile]
    if not root.is_dir() and not (root.is_file() and is_python(root, chosen)):
        raise MeasureError(f"{path}: no folder or Python file here. Name one that exists.")
    analyser = analyse_cached if cache else analyse
    files, skipped = [], []
    for file in python_files(root, chosen):
        relative = file.relative_to(root if root.is_dir() else root.parent)
        # A file that the user named is the subject, even when it is a test.
        name, apart = printable(relative), file != root and is_test(relative)
        content = None
        try:
            content = _read(file)
            files.append(SourceFile(name, module_name(file), apart, analyser(content, chosen)))
        except Unreadable as error:
            skipped.append(Skipped(name, str(error), _filled_lines(content), apart))
    return score(files, skipped, chosen)


def _filled_lines(content: bytes | None) -> int | None:
    return None if content is None else sum(bool(line.strip()) for line in content.splitlines())


def _read(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"larger than {MAX_FILE_BYTES >> 20} MiB")
        return file.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from error
