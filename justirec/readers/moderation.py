"""Rows that the shop does not show as reviews: the rejected, the unapproved, and replies."""

from collections.abc import Collection, Sequence
from typing import Any

from justirec.readers import names
from justirec.readers.columns import Fields, key
from justirec.readers.nesting import value_at
from justirec.readers.values import to_word

_KINDS = Fields({"shown": names.SHOWN, "hidden": names.HIDDEN, "reply": names.REPLY_TO})
_TRUE = {"1", "true", "t", "yes", "y", "wahr", "vrai"}
_FALSE = {"0", "false", "f", "no", "n", "falsch", "faux"}
_STATES = """rejected declined denied refused disapproved unapproved notapproved unpublished notpublished hidden spam
    trash trashed posttrashed deleted removed archived blocked suspended withdrawn inactive disabled flagged reported
    draft hold onhold submitted unmoderated inmoderation underreview inreview"""
_UNSHOWN = frozenset(_STATES.split())
_UNSHOWN_STARTS = ("pending", "awaiting", "waiting", "rejected", "removed")


class Moderation:
    """Reads the state columns of one file. A state that is not known to hide a review keeps it."""

    def __init__(self, states: Sequence[str], columns: Collection[str]) -> None:
        self.states, self.replies = list(states), _KINDS.candidates("reply", columns)
        self._shown = _KINDS.candidates("shown", states)
        hidden = _KINDS.candidates("hidden", states)
        # Magento, known by these columns, numbers its states: approved, pending, not approved.
        numbered = {"2", "3"} if {"entitypkvalue", "detail"} & set(map(key, columns)) else set()
        self._unshown = {column: _TRUE if column in hidden else _FALSE | _UNSHOWN | numbered for column in states}

    def is_withdrawn(self, fields: dict[str, Any]) -> bool:
        for column, unshown in self._unshown.items():
            word = to_word(value_at(fields, column))
            if word in unshown or word.startswith(_UNSHOWN_STARTS):
                return True
            # A shop may publish what it has not yet looked at.
            if word == "notyet" and not any(to_word(value_at(fields, flag)) in _TRUE for flag in self._shown):
                return True
        return False

    def is_reply(self, fields: dict[str, Any]) -> bool:
        words = (to_word(value_at(fields, column)) for column in self.replies)
        return any(word not in _FALSE and word not in ("", "none", "null", "nan") for word in words)
