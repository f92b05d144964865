"""Which column of a file holds which field."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from justirec.errors import JustirecError
from justirec.readers import names
from justirec.readers.nesting import WRAPPER

# Steps of a path that say nothing of what it holds: attributes.body, content.label, reviews/rating.
_PACKAGING = re.compile(
    r"^(?:(?:attributes|node|fields|data|properties|_source|reviews?|dates|comments[./]0[./]userComment)[./])+"
    r"|(?:[./](?:label|value|rendered|seconds|\$\w+))+$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Fields:
    """Each field's usual names, best first."""

    synonyms: dict[str, str]

    @cached_property
    def ranks(self) -> dict[str, dict[str, int]]:
        return {field: {key(name): n for n, name in enumerate(usual.split())} for field, usual in self.synonyms.items()}

    def candidates(self, field: str, columns: Collection[str]) -> list[str]:
        """The columns that have one of the field's names, best first."""
        ranks = self.ranks[field]
        found = {
            column: (ranks[name], is_unpacked)
            for column in columns
            for is_unpacked, name in reversed(list(enumerate(_keys(column))))
            if name in ranks
        }
        return sorted(found, key=found.__getitem__)

    def weigher(self, chosen: Mapping[str, str] | None = None) -> Weigher:
        return Weigher(self, chosen or {})

    def match(self, columns: Collection[str], chosen: Mapping[str, str]) -> dict[str, str]:
        """Field to column. `chosen` comes first, and an empty name in it leaves the field out."""
        mapping = {self.field(field): name and find_column(name, columns) for field, name in chosen.items()}
        free = [column for column in columns if column not in mapping.values()]
        for field in self.synonyms:
            if field not in mapping and (found := self.candidates(field, free)):
                mapping[field] = found[0]
        return {field: mapping[field] for field in self.synonyms if mapping.get(field)}

    def field(self, name: str) -> str:
        for field in self.synonyms:
            if key(field) in (key(name), f"{key(name)}id"):
                return field
        raise JustirecError(f"--column knows no field {name!r}; the fields are {', '.join(self.synonyms)}")


class Weigher:
    """Tells a header from other rows, and a record from what wraps it, by the names in it."""

    def __init__(self, fields: Fields, chosen: Mapping[str, str]) -> None:
        self._fields = {name: field for field, ranks in fields.ranks.items() for name in ranks}
        self._fields |= {name: fields.field(field) for field, column in chosen.items() for name in _keys(column)}
        self._fields.pop("", None)
        self._heavy = {key(name) for name in (*names.TEXT.split(), *chosen.values())}
        self.seeks_reviews = "text" in fields.synonyms
        # What every record has, or for a review with only stars, would have.
        self.main = {"text", "pros", "cons"} if self.seeks_reviews else {next(iter(fields.synonyms))}

    def __call__(self, cell: str) -> int:
        """How much a cell suggests a header. The text's name counts double, as "Overall, ..." also starts prose."""
        return 0 if self.field(cell) is None else 1 + (key(cell) in self._heavy)

    def field(self, name: str) -> str | None:
        if len(name) >= 200:
            return None
        whole, unpacked = _keys(name)
        return self._fields.get(whole) or self._fields.get(unpacked)


REVIEW_FIELDS = Fields(names.REVIEW)
ITEM_FIELDS = Fields(names.ITEM)


def listed(columns: Collection[str]) -> str:
    names = [repr(column[:40]) for column in sorted(columns, key=_is_inherited) if column]
    return ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")


def _is_inherited(column: str) -> bool:
    return column.startswith(f"{WRAPPER}.")


def find_column(name: str, columns: Collection[str]) -> str:
    """The column that the user means, whose case and spacing may differ."""
    for same in ({name}.__contains__, lambda c: key(c) == key(name), lambda c: _keys(name)[1] in _keys(c)):
        if len(found := list(filter(same, columns))) == 1:
            return found[0]
    raise JustirecError(f"--column names {name!r}, which is not among the columns: {listed(columns)}")


def key(name: str) -> str:
    """Without case, spacing, or a note such as "(1-5)"."""
    return re.sub(r"(?<=.)\([^()]*\)|[\W_]", "", name).casefold()


@lru_cache(maxsize=4096)
def _keys(name: str) -> tuple[str, str]:
    """A name's key, and its key without packaging and without the scale in "rating_out_of_10"."""
    return key(name), key(_PACKAGING.sub("", names.SCALE_IN_NAME.sub("", name[:200])))
