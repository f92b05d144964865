"""Files and folders, on a disk, S3, Google Cloud Storage or Azure. Any URI that pyarrow.fs knows can be read."""

import io
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import punctuation
from tempfile import TemporaryDirectory
from typing import IO, Any
from urllib.parse import quote

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from justirec.errors import JustirecError

_NOTE_KEY = b"justirec"
# Set in a job whose cluster lacks the folder that it was submitted from, to that folder.
NO_WORKING_FOLDER = "JUSTIREC_NO_WORKING_FOLDER"
_BYTES_A_REQUEST = 4 << 20
# Writing needs a move that replaces its target, which not every file system has.
_WRITABLE = ("local", "subtree", "s3", "gcs", "abfs")


@dataclass(frozen=True)
class Location:
    """A file or a folder. Local paths are made absolute, since Ray's workers have working folders of their own."""

    filesystem: fs.FileSystem
    path: str

    @classmethod
    def of(cls, where: str | Path | Location) -> Location:
        if isinstance(where, Location):
            return where
        if "://" not in str(where):
            if (folder := os.environ.get(NO_WORKING_FOLDER)) and not Path(where).is_absolute():
                raise JustirecError(
                    f"{where} is in {folder}, which the cluster lacks; give a URI or a path on its disk"
                )
            return cls(fs.LocalFileSystem(), str(Path(where).expanduser().resolve()))
        try:
            filesystem, path = fs.FileSystem.from_uri(quote(str(where), safe=punctuation))
        except (pa.ArrowException, OSError) as error:
            raise JustirecError(f"cannot open this address: {error}") from error
        return cls(filesystem, path.rstrip("/"))

    def __truediv__(self, name: str) -> Location:
        return Location(self.filesystem, f"{self.path}/{name}")

    def __str__(self) -> str:
        return self.path if self.is_local else f"{self.filesystem.type_name}://{self.path}"

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Location:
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

    def children(self, hidden: bool = False) -> list[Location]:
        """What a folder holds, by name. Half-written files are hidden."""
        # On Google's store, Arrow lists a subfolder only if an object marks it, so the files under it must show it.
        deep = self.filesystem.type_name == "gcs"
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True, recursive=deep))
        names = {info.path[len(self.path) + 1 :].partition("/")[0] if deep else info.base_name for info in found}
        return [self / name for name in sorted(names - {""}) if hidden or not name.startswith(".")]

    def remove(self) -> None:
        # There a folder with no marker ends with its last file, and Arrow would then fail to delete the marker.
        if self.filesystem.type_name == "gcs" and self.is_folder():
            self.filesystem.delete_dir_contents(self.path)
        if self.is_folder():
            self.filesystem.delete_dir(self.path)
        elif self.exists():
            self.filesystem.delete_file(self.path)

    def move_to(self, target: Location) -> None:
        target.parent._make_folder()
        self._rename(target)

    def _rename(self, target: Location) -> None:
        try:
            self.filesystem.move(self.path, target.path)
        # Azure, without a hierarchical namespace.
        except pa.ArrowNotImplementedError:
            self.filesystem.copy_file(self.path, target.path)
            self.filesystem.delete_file(self.path)

    def open(self) -> pa.NativeFile:
        """The file's bytes as they are stored, seekable."""
        return self.filesystem.open_input_file(self.path)

    def open_buffered(self) -> IO[bytes]:
        """For a reader that asks for a few bytes at a time, each of which would be a request to an object store."""
        return self.open() if self.is_local else io.BufferedReader(self.open(), _BYTES_A_REQUEST)

    @contextmanager
    def create(self) -> Iterator[pa.NativeFile]:
        """Write a file that appears whole or not at all.

        Also on an object store, where a move is a copy: Arrow would complete an upload that an error has cut short.
        """
        self.parent._make_folder()
        draft = self.parent / f".{self.name}.{uuid.uuid4().hex}"
        try:
            with self.filesystem.open_output_stream(draft.path, compression=None) as stream:
                yield stream
            draft._rename(self)
        except BaseException:
            draft.remove()
            raise

    def _make_folder(self) -> None:
        """S3 and Google's store need none, and would charge a request for each level."""
        if self.filesystem.type_name not in _WRITABLE:
            raise JustirecError(f"cannot write to {self}; give a path, or an s3://, gs:// or abfs:// address")
        if self.filesystem.type_name not in ("s3", "gcs"):
            self.filesystem.create_dir(self.path)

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
            return pq.ParquetFile(stream, pre_buffer=not self.is_local).read(columns).replace_schema_metadata()

    def count_rows(self) -> int:
        with self.open() as stream:
            return pq.read_metadata(stream).num_rows

    def write_table(self, table: pa.Table, note: Any = None) -> None:
        """`note` is JSON kept in the file's footer, so the two can never disagree."""
        with self.create() as stream:
            pq.write_table(table.replace_schema_metadata({_NOTE_KEY: json.dumps(note)}), stream, compression="zstd")

    def read_note(self) -> Any:
        """The note of a Parquet file; None if there is no such file, or a power cut has left it unreadable."""
        try:
            with self.open() as stream:
                return json.loads((pq.read_schema(stream).metadata or {}).get(_NOTE_KEY, "null"))
        except FileNotFoundError, pa.ArrowInvalid:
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


def portable(where: str) -> str:
    """A name that means the same on every node and in any working folder. A URI keeps its options."""
    return where if "://" in where else str(Location.of(where))
