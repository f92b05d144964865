"""What a shop would not print: swearing, remarks on people's looks, names, contact details and health claims."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from justirec.meaning.bundle import read_set, read_table
from justirec.meaning.dictionary import capitalised, is_word
from justirec.meaning.terms import WORD, key_of, runs_of, term_of

_CONTACT = re.compile(
    r"\w@\w|(?<!\w)@\w{3}|https?:|www\.|\w\.(?:com|net|org|io|co|uk)\b|\b\d{3}[ .)-]{1,2}\d{3,4}\b|\d{7}"
    r"|\b\d+ (?:[A-Z]\w* ){1,2}(?:St|Street|Ave|Avenue|Rd|Road)\b"
)
# "f*ck", "sh!t", "a$$", and the hearts that some sites put for a swear word.
_MASKED = re.compile(
    r"(?i)\b[a-z]{1,3}[*#$%@]+[a-z]|\b[a-z]{1,2}[*#$%@]{2}|\bsh[!1]t|\bb[!1]tch|\bf[- ']ing\b|[♥*#$%@]{4}"
)
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
# How many words may lie between a person and a word for their looks.
_LOOKS_BEFORE, _LOOKS_AFTER = 2, 5


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(map(term_of, read_table("unfit.txt")[name]))


@lru_cache(1 << 16)
def unfit(text: str) -> str | None:
    """Why a text cannot be shown, or None if it can."""
    if _CONTACT.search(text):
        return "contact"
    typed = WORD.findall(text)
    keys = list(map(key_of, typed))
    kinds = set(map(_kind_of, typed))
    runs = runs_of(keys, 3) if "phrase" in kinds else []
    if "swearing" in kinds or _MASKED.search(text) or not _listed("foul").isdisjoint(runs):
        return "swearing"
    if "health" in kinds or not _listed("health").isdisjoint(runs):
        return "health"
    has_person = not _listed("person").isdisjoint(keys)
    if "looks" in kinds or (has_person and _remarks_on_looks(keys)):
        return "looks"
    if ("name" in kinds or has_person or not _listed("title").isdisjoint(keys)) and _names_someone(typed, keys):
        return "name"
    return None


@lru_cache(1 << 16)
def _kind_of(typed: str) -> str | None:
    """What one word shows by itself. A "name" may be one, and a "phrase" may open a listed one."""
    word, key = typed.lower(), key_of(typed)
    spellings = {word, key, _DRAWN_OUT.sub(r"\1", word), _DRAWN_OUT.sub(r"\1\1", word)}
    is_foul = any(part in one for one in spellings for part in _listed("foul part")) and key not in _listed("clean")
    if is_foul or not spellings.isdisjoint(_listed("foul")) or word in read_set("swearing"):
        return "swearing"
    if key in _listed("health") or word in read_set("diseases"):
        return "health"
    if key in _listed("looks alone"):
        return "looks"
    if _may_be_a_name(typed):
        return "name"
    return "phrase" if key in _phrase_openers() else None


@cache
def _phrase_openers() -> frozenset[str]:
    return frozenset(entry.split()[0] for entry in _listed("foul") | _listed("health") if " " in entry)


def _may_be_a_name(typed: str) -> bool:
    word = re.sub("['’]s$", "", typed.lower())
    return word in read_set("first_names") or (typed.istitle() and word in read_set("doubtful_names"))


def _remarks_on_looks(keys: list[str]) -> bool:
    for at in _places(keys, "person"):
        before, after = keys[max(0, at - _LOOKS_BEFORE) : at], keys[at + 1 : at + 1 + _LOOKS_AFTER]
        # "The staff are cute", but not "the staff brought hot towels" or "the staff are pretty quick".
        if after[:1] in (["is"], ["are"], ["was"], ["were"], ["look"], ["looked"]):
            said = [
                key for key, then in zip(after, [*after[1:], "and"], strict=True) if key != "pretty" or then == "and"
            ]
        else:
            said = []
        if not _listed("looks").isdisjoint([*before, *runs_of(said, 4)]):
            return True
    return False


def _names_someone(typed: list[str], keys: list[str]) -> bool:
    for at, word in enumerate(typed):
        if not _listed("no name").isdisjoint([keys[at], " ".join(keys[at : at + 2]), " ".join(keys[at - 1 : at + 1])]):
            continue
        lower = word.lower()
        is_introduced = at > 0 and (keys[at - 1] in _listed("person") or keys[at - 1] in _listed("title"))
        if is_introduced and word.istitle() and not is_word(lower) and len(word) > 2 and not capitalised(lower):
            return True
        # "The bartender bob is", and "mike the barista".
        is_followed = keys[at + 1 : at + 2] == ["the"] and not _listed("person").isdisjoint(keys[at + 2 : at + 3])
        is_subject = is_introduced and keys[at + 1 : at + 2] in (["is"], ["was"])
        if lower in read_set("doubtful_names") and (is_subject or (is_followed and at == 0)):
            return True
        # "Will" and "Grace" may open a sentence as words.
        if _may_be_a_name(word) and (at > 0 or not is_word(lower) or keys[1:2] in (["was"], ["is"])):
            return True
    return False


def _places(keys: list[str], name: str) -> Iterable[int]:
    return (at for at, key in enumerate(keys) if key in _listed(name))
