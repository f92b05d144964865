"""Before work starts: every node must have the packages, and see the same inputs and outputs as the driver."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

from justirec.cluster import nodes, packages
from justirec.errors import JustirecError
from justirec.store.storage import Location

_SHARE = "use an s3:// URI, or a disk that every node mounts at that path"


def check_nodes(reads: Sequence[Location], out: Location | None) -> None:
    _on_each_node(packages.shortcomings, packages.requirements())
    # Files of one folder are shared together or not at all.
    sizes = [(file, file.info().size) for file in {str(file.parent): file for file in reads}.values()]
    mark = out / f".shared-{uuid.uuid4().hex}" if out else None
    try:
        if mark:
            mark.write_bytes(b"")
        _on_each_node(_unshared, sizes, mark)
    finally:
        if mark:
            mark.remove()


def has_several_nodes() -> bool:
    return len(nodes.alive()) > 1


def _unshared(sizes: list[tuple[Location, int | None]], mark: Location | None) -> str:
    place = mark
    try:
        for place, size in sizes:
            if not place.exists() or place.info().size != size:
                return f"does not have {place}; {_SHARE}"
        if mark:
            place = mark.parent
            if not mark.exists():
                return f"does not share {place}; {_SHARE}"
            (own := place / f"{mark.name}-{uuid.uuid4().hex}").write_bytes(b"")
            own.remove()
    except OSError as error:
        return f"cannot use {place}; give every node the credentials or the permission ({error})"
    return ""


def _on_each_node(problem: Callable[..., str], *arguments: Any) -> None:
    for node, found in nodes.ask_each(nodes.alive(), problem, *arguments):
        if found:
            raise JustirecError(f"{nodes.named(node)} {found}")
