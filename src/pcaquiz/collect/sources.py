"""Walking files, folders and zips. Zips are read in memory, so nothing in them is ever written out."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath

from pcaquiz.collect.inbox import Inbox
from pcaquiz.errors import Fault
from pcaquiz.files import MAX_BYTES, open_zip, read_bytes

_DEEPEST_ZIP = 3
# Read as submissions, a quiz's own model answers and blank files would give everyone full marks, or zero.
_QUIZ_OUTPUT = ("solutions", "worksheets", "lms", "class.pdf")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError, ValueError)


def sources(paths: list[Path], inbox: Inbox) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content, once. What cannot be opened is rejected."""
    seen = set()
    for path in (file for top in paths for file in _files(top, inbox)):
        if path.resolve() in seen:
            continue
        seen.add(path.resolve())
        try:
            data = read_bytes(path)
        except Fault as fault:
            inbox.reject(str(path), fault)
        else:
            yield from _unzipped(str(path), data, inbox, [MAX_BYTES])


def _is_clutter(name: str) -> bool:
    """Files that systems and editors leave behind, and the key itself."""
    clutter = ("__macosx", "thumbs.db", "desktop.ini", ".ds_store", ".git", ".lock", "key.json")
    return name.lower() in clutter or name.startswith(("._", "~$", ".~lock."))


def _pass_over(source: str, inbox: Inbox) -> None:
    if PurePath(source).name == "worksheets":
        inbox.note(source, "note.worksheets")


def _files(path: Path, inbox: Inbox, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif path.resolve() not in above:
        try:
            children = sorted(path.iterdir())
        except OSError as error:
            inbox.reject(str(path), Fault("file.cannot-open", cause=error.strerror))
            return
        is_quiz = (path / "key.json").exists()
        for child in children:
            if is_quiz and child.name in _QUIZ_OUTPUT:
                _pass_over(str(child), inbox)
            elif not _is_clutter(child.name):
                yield from _files(child, inbox, above | {path.resolve()})


def _members(name: str, archive: zipfile.ZipFile, inbox: Inbox) -> list[zipfile.ZipInfo]:
    paths = {member: PurePosixPath(member.filename) for member in archive.infolist() if member.filename[-1:] != "/"}
    outputs = {path.with_name(own) for path in paths.values() if path.name == "key.json" for own in _QUIZ_OUTPUT}
    for output in sorted(outputs):
        _pass_over(f"{name}/{output}", inbox)
    return [
        member
        for member, path in paths.items()
        if not any(map(_is_clutter, path.parts)) and outputs.isdisjoint((path, *path.parents))
    ]


def _unzipped(name: str, data: bytes, inbox: Inbox, room: list[int], depth: int = 0) -> Iterator[tuple[str, bytes]]:
    """`room` holds the bytes left for this file and every zip inside it."""
    try:
        if not (data.startswith(b"PK") and name.lower().endswith(".zip")):
            yield name, data
            return
        archive = open_zip(data)
        room[0] -= sum(member.file_size for member in archive.infolist())
        if room[0] < 0 or depth == _DEEPEST_ZIP:
            raise Fault("file.too-large" if room[0] < 0 else "file.deep-zip")
        members = _members(name, archive, inbox)
        if not members:
            raise Fault("file.empty")
    except Fault as fault:
        inbox.reject(name, fault)
        return
    for member in sorted(members, key=lambda member: member.filename):
        inner = f"{name}/{member.filename}"
        try:
            with archive.open(member) as file:
                content = file.read(member.file_size)
        except _ZIP_ERRORS:
            inbox.reject(inner, Fault("file.damaged-zip"))
        else:
            yield from _unzipped(inner, content, inbox, room, depth + 1)
