"""The lexicon's columns, and reading one that a user wrote or edited."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from justirec.errors import JustirecError
from justirec.readers.columns import Fields, listed
from justirec.readers.csv_rows import DELIMITERS, find_delimiter, split_line
from justirec.readers.files import find_files
from justirec.readers.formats import WORKBOOK_MAGIC, decode, naming, open_rows, peek, unpack
from justirec.readers.rows import Reason, bounded_lines
from justirec.readers.tables import is_blank, sheets
from justirec.readers.values import is_missing, to_text
from justirec.store.storage import Location
from justirec.text.inflection import aspect_name, plain

_OPINION = pa.struct([("word", pa.string()), ("polarity", pa.int8()), ("count", pa.int64())])
_CUE = pa.struct([("word", pa.string()), ("weight", pa.int16())])
# The cues belong to the whole corpus. Any row may hold them, and mining puts them in the first.
LEXICON = pa.schema(
    [("aspect", pa.string()), ("count", pa.int64()), ("opinions", pa.list_(_OPINION)), ("cues", pa.list_(_CUE))]
)

_FIELDS = Fields(
    {"aspect": "aspect aspects", "opinion": "opinion opinions opinion_word word", "polarity": "polarity sentiment"}
    | {"count": "count", "cues": "cues"}
)
_POLARITIES = {"positive": 1, "pos": 1, "+": 1, "negative": -1, "neg": -1, "-": -1, "neutral": 0}
_LONGEST_ASPECT = 8
_HEAVIEST_CUE = 10_000

_Entry = tuple[int, dict[str, Any]]


def read_lexicon(path: str | Path) -> pa.Table:
    """In the file's order. Someone chose every row, so one that cannot be read is an error."""
    aspects: dict[str, dict[str, Any]] = {}
    for location in find_files([path]):
        entries = _under_header(location) or _without_header(location)
        with naming(location):
            for line, entry in entries:
                try:
                    _add(aspects, entry)
                except (ValueError, OverflowError) as error:
                    raise JustirecError(f"line {line}: {error}") from error
    with naming(path):
        rows = [row | {"opinions": list(row["opinions"].values())} for row in aspects.values()]
        return pa.Table.from_pylist(rows, LEXICON)


def _under_header(location: Location) -> list[_Entry]:
    with open_rows(location, _FIELDS.weigher(), None) as (stream, _):
        rows = list(stream)
        columns = dict.fromkeys(name for row in rows if isinstance(row.fields, dict) for name in row.fields)
        mapping = _FIELDS.match(columns, {})
        if "aspect" not in mapping:
            if (mapping and len(columns) > 1) or (columns and rows[0].raw.lstrip().startswith("{")):
                raise JustirecError(f"no aspect column among {listed(columns)}; rename one to aspect")
            return []
        entries = []
        for line, fields, raw in rows:
            if isinstance(fields, dict):
                entries.append((line, {field: fields.get(name) for field, name in mapping.items()}))
            elif fields is Reason.WIDTH and not any(mark in raw for mark in DELIMITERS):
                entries.append((line, {"aspect": raw.strip().strip('"')}))
            elif fields is not Reason.HEADER:
                raise JustirecError(f"line {line}: {fields.value}")
        return entries


def _without_header(location: Location) -> list[_Entry]:
    with naming(location), location.open_buffered() as stored:
        stream = unpack(stored)
        if peek(stream, 4) == b"PAR1":  # a run on very few reviews finds no aspects
            return []
        rows = [(line, cells) for line, cells in _cells(stream) if not is_blank(cells)]
        if not rows or _FIELDS.candidates("aspect", [str(rows[0][1][0])]):
            raise JustirecError("no aspects; give one a line, or the columns aspect, opinion and polarity")
        if wide := [line for line, cells in rows if not is_blank(cells[3:])]:
            raise JustirecError(f"line {wide[0]}: expected one aspect a line, or aspect, opinion, polarity")
        return [(line, dict(zip(_FIELDS.synonyms, cells[:3], strict=False))) for line, cells in rows]


def _cells(stream: IO[bytes]) -> Iterator[tuple[int, list[Any]]]:
    if peek(stream, 4).startswith(WORKBOOK_MAGIC):
        return (row for grid in sheets(stream) for row in enumerate(grid, 1))
    lines = list(bounded_lines(decode(stream, None)))
    delimiter = find_delimiter([line for _, line in lines])
    return ((number, split_line(line, delimiter)) for number, line in lines)


def _add(aspects: dict[str, dict[str, Any]], entry: dict[str, Any]) -> None:
    aspect = aspect_name(_typed(entry.get("aspect")))
    if not any(map(str.isalnum, aspect)) or len(aspect.split()) > _LONGEST_ASPECT:
        raise ValueError(f"{aspect[:60]!r} is not an aspect; expected 1 to {_LONGEST_ASPECT} words")
    row = aspects.setdefault(aspect, {"aspect": aspect, "count": 0, "opinions": {}})
    row["count"] = max(row["count"], _count(entry))
    if isinstance(entry.get("cues"), list):
        row["cues"] = [_cue(cue) for cue in entry["cues"]]
    given = entry.get("opinion")
    for pair in given if isinstance(given, list) else [{"word": given, "polarity": entry.get("polarity")}]:
        if not isinstance(pair, dict):
            raise ValueError("each of the opinions needs a word and a polarity")
        if word := " ".join(map(plain, _typed(pair.get("word")).split())):
            opinion = {"word": word, "polarity": _polarity(pair.get("polarity")), "count": _count(pair)}
            if row["opinions"].setdefault(word, opinion)["polarity"] != opinion["polarity"]:
                raise ValueError(f"{aspect!r} with {word!r} already has another polarity")
        elif not is_missing(pair.get("polarity")):
            raise ValueError("a polarity needs an opinion word")


def _cue(cue: Any) -> dict[str, Any]:
    match cue:
        case {"word": str(word), "weight": int(weight)} if abs(weight) <= _HEAVIEST_CUE:
            return {"word": word, "weight": weight}
    raise ValueError(f"each of the cues needs a word and a whole weight from -{_HEAVIEST_CUE} to {_HEAVIEST_CUE}")


def _typed(cell: Any) -> str:
    return "" if is_missing(cell) else " ".join(to_text(cell).split())


def _count(fields: dict[str, Any]) -> int:
    return int(float(_typed(fields.get("count")) or 0))


def _polarity(cell: Any) -> int:
    typed = _typed(cell).lower().replace("−", "-")
    try:
        return {1.0: 1, -1.0: -1, 0.0: 0}[float(_POLARITIES.get(typed, typed.replace(",", ".")))]
    except KeyError, ValueError:
        raise ValueError(f"{typed[:60]!r} is not a polarity; use 1, -1, 0, positive, negative or neutral") from None
