"""Reading and writing files within the limits, and naming them safely."""

import io
import re
import sqlite3
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pcaquiz.errors import Fault, QuizError

MAX_BYTES = 200_000_000
_LOCK_SECONDS = 600


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size <= MAX_BYTES:
            with path.open("rb") as file:
                # A pipe has no size, so the read is bounded too.
                data = file.read(MAX_BYTES + 1)
            if len(data) <= MAX_BYTES:
                return data
    except OSError as error:
        raise Fault("file.cannot-open", cause=error.strerror) from None
    raise Fault("file.too-large")


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Mathematics looks like noise to the library, so its ranking may neither drop a reading nor outvote valid UTF-8.
    matches = from_bytes(data, threshold=99, cp_isolation=["utf_8", "utf_16", "cp932", "cp1252"])
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise Fault("file.not-text")
    return str(match)


def open_zip(data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Fault("file.damaged-zip") from None
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise Fault("file.too-large")
    return archive


@contextmanager
def about(source: object) -> Iterator[None]:
    """Put a file's name in front of any error about it."""
    try:
        yield
    except QuizError as error:
        raise QuizError(f"{source}: {error}") from None


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path) -> Iterator[io.BufferedWriter]:
    """A file that takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for any other run in this folder. SQLite's lock is portable, and dies with its process."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / ".lock", timeout=_LOCK_SECONDS)) as lock:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            yield
    except sqlite3.Error as error:
        raise QuizError(f"{folder}: cannot lock the folder ({error})") from None


def one_line(text: str) -> str:
    """Users' text without line breaks, or control characters that would upset XML, TeX or a terminal."""
    text = re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)
    return re.sub("[\ud800-\udfff\ufeff\ufffe\uffff\u200b\u202a-\u202e]", "", text).strip()


def file_stem(student: str | None, code: str) -> str:
    """A name that is safe on every system. The sheet code keeps it distinct, and off Windows' reserved names."""
    text = unicodedata.normalize("NFKD", f"{(student or '')[:40]}_{code[:40]}").encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_-]+", "-", text).strip("-_") or "sheet"
