"""From what the user typed to a list of files."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from justirec.errors import JustirecError
from justirec.store.storage import Location

_WILDCARD = re.compile(r"[*?\[]")
# What Spark, macOS, Excel and publishers leave beside the data.
_NOT_DATA = re.compile(r"[._]|~\$|(readme|licen[cs]e)(\.\w+)?$|thumbs\.db$|desktop\.ini$", re.IGNORECASE)


def find_files(patterns: Sequence[str | Path]) -> list[Location]:
    """The files that paths, folders, globs and URIs name: sorted within each pattern, and none twice."""
    found: dict[str, Location] = {}
    for pattern in map(str, patterns):
        if pattern.startswith(("http://", "https://")):
            raise JustirecError(f"{pattern}: download this file first, and give its path")
        try:
            files = [file for match in _matches(pattern) for file in _files_under(match)] if pattern else []
        except OSError as error:
            raise JustirecError(f"cannot list {pattern}: {error}") from error
        if not files:
            raise JustirecError(f"{pattern}: no such file, or no file in it")
        for file in sorted(files, key=str):
            found.setdefault(str(Location.of(file.path) if file.is_local else file), file)
    return list(found.values())


def is_data(name: str) -> bool:
    return not _NOT_DATA.match(name)


def _matches(pattern: str) -> Iterator[Location]:
    wildcard = _WILDCARD.search(pattern)
    # In a URI, "?" starts the options.
    if not wildcard or ("://" in pattern and wildcard[0] == "?"):
        return _glob(Location.of(pattern), [])
    if "://" not in pattern and Location.of(pattern).exists():
        return _glob(Location.of(pattern), [])
    start = pattern.rfind("/", 0, wildcard.start()) + 1
    rest, mark, options = pattern[start:].partition("?") if "://" in pattern else (pattern[start:], "", "")
    return _glob(Location.of(pattern[:start] + mark + options), [part for part in rest.split("/") if part])


def _glob(base: Location, parts: list[str]) -> Iterator[Location]:
    if not parts:
        if base.exists():
            yield base
    elif base.is_folder():
        if parts[0] == "**":
            yield from _glob(base, parts[1:])
        for child in base.children():
            if parts[0] == "**" and is_data(child.name):
                yield from _glob(child, parts)
            elif child.name == parts[0] or (fnmatchcase(child.name, parts[0]) and is_data(child.name)):
                yield from _glob(child, parts[1:])


def _files_under(location: Location) -> list[Location]:
    if not location.is_folder():
        return [location]
    return [file for child in location.children() if is_data(child.name) for file in _files_under(child)]
