"""Which column of a file holds which field."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from justirec.errors import JustirecError


@dataclass(frozen=True)
class Fields:
    """Each field's usual names, best first."""

    synonyms: dict[str, str]

    def candidates(self, field: str, columns: Collection[str]) -> list[str]:
        names = [_key(name) for name in self.synonyms[field].split()]
        return sorted((column for column in columns if _key(column) in names), key=lambda c: names.index(_key(c)))

    def weigher(self, chosen: Collection[str] = ()) -> Callable[[str], int]:
        """How much a cell suggests a header. The text's name counts double, as "Overall, ..." also starts prose."""
        weights = {
            _key(name): 1 + (field == "text") for field, names in self.synonyms.items() for name in names.split()
        }
        weights |= {_key(name): 2 for name in chosen if name}
        return lambda cell: weights.get(_key(cell), 0) if len(cell) < 200 else 0

    def match(self, columns: Collection[str], chosen: Mapping[str, str]) -> dict[str, str]:
        """Field to column. `chosen` comes first, and an empty name in it leaves the field out."""
        mapping = {self.field(field): name and _find(name, columns) for field, name in chosen.items()}
        free = [column for column in columns if column not in mapping.values()]
        for field in self.synonyms:
            if field not in mapping and (found := self.candidates(field, free)):
                if field == "text" and len(found) > 1:
                    raise JustirecError(
                        f"the text could be in {' or '.join(map(repr, found))}; choose with --column text=NAME "
                        f"(columns: {listed(columns)})"
                    )
                mapping[field] = found[0]
        return {field: mapping[field] for field in self.synonyms if mapping.get(field)}

    def field(self, name: str) -> str:
        for field in self.synonyms:
            if _key(field) in (_key(name), f"{_key(name)}id"):
                return field
        raise JustirecError(f"--column knows no field {name!r}; the fields are {', '.join(self.synonyms)}")


_ITEM_IDS = "parent_asin item_id business_id product_id asin asins sku clothing_id listing_id book_id movie_id "
_ITEM_IDS += "hotel_id restaurant_id place_id gmap_id app_id recipe_id"

REVIEW_FIELDS = Fields(
    {
        "review_id": "review_id id",
        "user_id": "user_id reviewer_id customer_id author_id user reviewer customer author username "
        "reviews.username reviewer_name customer_name author_name",
        "item_id": f"{_ITEM_IDS} item product business hotel restaurant product_name item_name",
        "rating": "rating stars star_rating overall review_rating reviews.rating overall_rating score review_score "
        "star ratings",
        "time": "unix_review_time timestamp review_date date review_time reviews.date created_at datetime time",
        "summary": "summary review_summary review_title reviews.title review_headline headline title subject",
        "text": "text review_text reviews.text review_body review_content review reviews body content comment "
        "comments feedback",
    }
)
ITEM_FIELDS = Fields(
    {
        "item_id": f"{_ITEM_IDS} id item product business",
        "title": "product_title item_title product_name item_name business_name title name",
    }
)


def listed(columns: Collection[str]) -> str:
    names = [repr(column[:40]) for column in columns if column]
    return ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")


def _find(name: str, columns: Collection[str]) -> str:
    found = [name] if name in columns else [column for column in columns if _key(column) == _key(name)]
    if len(found) != 1:
        raise JustirecError(f"--column names {name!r}, which is not among the columns: {listed(columns)}")
    return found[0]


def _key(name: str) -> str:
    """Without case, spacing, or a note such as "(1-5)"."""
    return re.sub(r"(?<=.)\([^()]*\)|[\W_]", "", name).casefold()
