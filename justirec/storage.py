"""Files and folders, at a local path or any URI that pyarrow.fs knows."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from justirec.errors import JustirecError

_NOTE_KEY = b"justirec"


@dataclass(frozen=True)
class Location:
    """A file or a folder. Local paths are made absolute, since Ray's workers have working folders of their own."""

    filesystem: fs.FileSystem
    path: str

    @classmethod
    def of(cls, where: "str | Path | Location") -> "Location":
        if isinstance(where, Location):
            return where
        if "://" not in str(where):
            return cls(fs.LocalFileSystem(), str(Path(where).expanduser().resolve()))
        try:
            filesystem, path = fs.FileSystem.from_uri(str(where))
        except (pa.ArrowException, OSError) as error:
            raise JustirecError(f"cannot open this address: {error}") from error
        return cls(filesystem, path.rstrip("/"))

    def __truediv__(self, name: str) -> "Location":
        return Location(self.filesystem, f"{self.path}/{name}")

    def __str__(self) -> str:
        return self.path if self.is_local else f"{self.filesystem.type_name}://{self.path}"

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> "Location":
        return Location(self.filesystem, self.path.rpartition("/")[0])

    @property
    def is_local(self) -> bool:
        return isinstance(self.filesystem, fs.LocalFileSystem)

    def info(self) -> fs.FileInfo:
        return self.filesystem.get_file_info(self.path)

    def exists(self) -> bool:
        return self.info().type != fs.FileType.NotFound

    def is_folder(self) -> bool:
        return self.info().type == fs.FileType.Directory

    def children(self, hidden: bool = False) -> list["Location"]:
        """What a folder holds, by name. Half-written files are hidden."""
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True))
        return [self / name for name in sorted(info.base_name for info in found) if hidden or not name.startswith(".")]

    def remove(self) -> None:
        if self.is_folder():
            self.filesystem.delete_dir(self.path)
        elif self.exists():
            self.filesystem.delete_file(self.path)

    def move_to(self, target: "Location") -> None:
        self.filesystem.create_dir(target.parent.path)
        self.filesystem.move(self.path, target.path)

    def open(self) -> pa.NativeFile:
        """The file's bytes as they are stored, seekable."""
        return self.filesystem.open_input_file(self.path)

    @contextmanager
    def create(self) -> Iterator[pa.NativeFile]:
        """Write a file that appears whole or not at all."""
        self.filesystem.create_dir(self.parent.path)
        draft = self.parent / f".{self.name}.{uuid.uuid4().hex}"
        try:
            with self.filesystem.open_output_stream(draft.path, compression=None) as stream:
                yield stream
            self.filesystem.move(draft.path, self.path)
        finally:
            draft.remove()

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def write_bytes(self, content: bytes) -> None:
        with self.create() as stream:
            stream.write(content)

    def read_json(self) -> Any:
        return json.loads(self.read_bytes())

    def write_json(self, value: Any) -> None:
        self.write_bytes(json.dumps(value, indent=2, ensure_ascii=False).encode() + b"\n")

    def read_table(self, columns: list[str] | None = None) -> pa.Table:
        """One Parquet file, or all those of a folder."""
        if self.is_folder():
            return pa.concat_tables(child.read_table(columns) for child in self.children())
        with self.open() as stream:
            return pq.ParquetFile(stream).read(columns).replace_schema_metadata()

    def write_table(self, table: pa.Table, note: Any = None) -> None:
        """`note` is JSON kept in the file's footer, so the two can never disagree."""
        with self.create() as stream:
            pq.write_table(table.replace_schema_metadata({_NOTE_KEY: json.dumps(note)}), stream, compression="zstd")

    def read_note(self) -> Any:
        """The note of a Parquet file; None if there is no such file, or a power cut has left it unreadable."""
        try:
            with self.open() as stream:
                return json.loads((pq.read_schema(stream).metadata or {}).get(_NOTE_KEY, "null"))
        except (FileNotFoundError, pa.ArrowInvalid):
            return None

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A folder as a local path, for libraries that read nothing else."""
        if self.is_local:
            yield Path(self.path)
            return
        with TemporaryDirectory() as copy:
            for child in self.children():
                Path(copy, child.name).write_bytes(child.read_bytes())
            yield Path(copy)
