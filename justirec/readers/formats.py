"""A stored file as rows. Its first bytes say what it is, since dumps are often misnamed."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from typing import IO, Any, TextIO

import charset_normalizer
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError

from justirec.errors import JustirecError
from justirec.readers.arrow_rows import arrow_rows
from justirec.readers.block_rows import block_rows, is_blocks
from justirec.readers.columns import Weigher
from justirec.readers.csv_rows import csv_records
from justirec.readers.files import is_data
from justirec.readers.json_documents import document_rows, is_document
from justirec.readers.json_rows import line_records
from justirec.readers.rows import EmptyFile, Records, Row
from justirec.readers.tables import workbook_rows
from justirec.store.storage import Location

WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEAD_BYTES = 1 << 20
_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"(\xb5/\xfd": zstd.open,
}
# Left open, the choice among look-alike code pages turns on a few accents, and is often wrong for English.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
_JSON_ARRAY = re.compile(r"\s*+(\[[\s\[]*+[{\]]|\{[^\S\n]*+\n\s*+\")")
_MARKUP = re.compile(r"\s*+<(\?xml|!doctype|html|feed|rss)\b", re.IGNORECASE)
_JSON_LINES = re.compile(r"(.*\n)?\s*\{\s*[\"']")
_DAMAGE = (
    OSError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
    CalamineError,
)


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into one line that names it."""
    try:
        yield
    except JustirecError as error:
        raise (EmptyFile if isinstance(error, EmptyFile) else JustirecError)(f"{file}: {error}") from error
    except EOFError as error:
        raise JustirecError(f"{file}: the compressed file is truncated; copy or download it again") from error
    except UnicodeError as error:
        raise JustirecError(f"{file}: cannot be decoded ({error}); name its encoding with --encoding") from error
    except (*_DAMAGE, pa.ArrowException) as error:
        raise JustirecError(f"{file}: cannot be read: {' '.join(str(error).split())}") from error


@contextmanager
def open_records(location: Location, weigh: Weigher, encoding: str | None) -> Iterator[tuple[Records, Any]]:
    """The records, and the stored file for its position."""
    with naming(location), location.open_buffered() as stored:
        yield _records(unpack(stored), weigh, encoding), stored


@contextmanager
def open_rows(location: Location, weigh: Weigher, encoding: str | None) -> Iterator[tuple[Iterator[Row], Any]]:
    with open_records(location, weigh, encoding) as (records, stored):
        yield records.rows(), stored


def unpack(stream: IO[bytes]) -> IO[bytes]:
    magic = peek(stream, 8)
    for prefix, decompress in _DECOMPRESSORS.items():
        if magic.startswith(prefix):
            return decompress(stream)
    if not magic.startswith(b"PK\x03\x04"):
        return stream
    if not zipfile.is_zipfile(stream):
        raise EOFError
    archive = zipfile.ZipFile(stream)
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        stream.seek(0)
        return stream
    names = [name for name in archive.namelist() if not name.endswith("/") and all(map(is_data, name.split("/")))]
    if len(names) != 1:
        raise JustirecError(f"the zip holds {len(names)} data files {names[:5]}, not one; unpack it first")
    try:
        return archive.open(names[0])
    except RuntimeError as error:
        raise JustirecError("the zip is encrypted or uses an unsupported compression; unpack it first") from error


def peek(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    head = stream.read(size)
    stream.seek(0)
    return head


def decode(stream: IO[bytes], encoding: str | None) -> TextIO:
    if not encoding:
        head = peek(stream, _HEAD_BYTES)
        if len(head) == _HEAD_BYTES:
            # Half a character would rule out UTF-8. An even cut beside a newline suits UTF-16 as well.
            head = head[: (head.rfind(b"\n") + 1) // 2 * 2 or None]
        matches = charset_normalizer.from_bytes(head, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
        if not matches:
            raise JustirecError("not text in a known encoding; if it is text, name its encoding with --encoding")
        # Its own ranking goes by letter frequencies, which can put cp1252 above valid UTF-8.
        encoding = min((match.encoding for match in matches), key=_ENCODINGS.index)
    try:
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    except LookupError as error:
        raise JustirecError(f"unknown --encoding {encoding!r}; try utf-8, utf-16 or cp1252") from error
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text


def _records(stream: IO[bytes], weigh: Weigher, encoding: str | None) -> Records:
    head = peek(stream, 1 << 16)
    if head[257:263] in (b"ustar\0", b"ustar "):
        raise JustirecError("this is a tar archive, whatever its name; unpack it first with tar -xf")
    if head.startswith(b"PAR1"):
        parquet = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        return Records(arrow_rows(parquet.iter_batches(1024, use_threads=False)))
    if head.startswith(WORKBOOK_MAGIC):
        return Records(workbook_rows(stream, weigh))
    # JSON is Unicode by its standard, so one bad byte must not turn the whole file into a code page.
    unicode = json.detect_encoding(head)
    start = head.decode(unicode, "ignore")
    if _JSON_ARRAY.match(start):
        return Records(document_rows(decode(stream, encoding or unicode), weigh))
    if _JSON_LINES.match(start):
        # A long first line may be one long review, or the whole file.
        start = start if "\n" in start.lstrip() else peek(stream, 4 * _HEAD_BYTES).decode(unicode, "ignore")
        text = decode(stream, encoding or unicode)
        return Records(document_rows(text, weigh)) if is_document(start, weigh) else line_records(text)
    if is_blocks(start):
        return Records(block_rows(decode(stream, encoding)))
    if _MARKUP.match(start):
        raise JustirecError("this is XML or a web page; export the data as JSON, CSV or a workbook instead")
    if "\0" * 2 in start[:1024]:
        raise JustirecError("not JSON, CSV, TSV, Parquet or a workbook, plain or in gzip, bzip2, xz, zstd or zip")
    return csv_records(decode(stream, encoding), weigh)
