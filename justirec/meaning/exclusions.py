"""Reads what a person avoids for good: a diet, an allergy or a dislike. A complaint about one dish is none."""

import re
from collections.abc import Iterator
from functools import cache

from justirec.meaning.bundle import read_table
from justirec.meaning.kinds import is_known, kinds_of, wordings
from justirec.meaning.terms import WORD, key_of, term_of

# No text without one of these has an exclusion. In RE2's syntax, for Arrow to pick those that may.
CUES = (
    r"allerg|intoleran|sensitiv|vegetarian|vegan|pesc[ae]t|kosher|halal|muslim|keto|paleo|co?eliac|diabet|pregnant"
    r"|sober|teetotal|free\b|hate|dislike|loathe|despise|detest|avoid|gave up|given up|quit\b|stopped|cut out|away from"
    r"|clear of|fan\b|for (me|us)|my thing|cup of tea|(make|give|disgust|kill)s? me|me out|agree with|off.limits"
    r"|plant.based|(n.?t|not|never|no longer|unable to) (\w+ ){0,3}(eat|dr[iu]nk|stand|have|do|wear|worn|play|read"
    r"|touch|tolerate|handle|stomach|digest|like|enjoy|care|into|big on|keen|fond)|(eat|drink) no "
    r"|(person|drinker|eater|lover|guy|girl)\b|anaphyla|epi.?pen|reaction|react to|swell"
)
_I = r"\b(?:i|we)"
_SOFTENERS = (
    r"(?:(?:really|just|absolutely|also|usually|normally|generally|typically|personally|simply|still|now|even|much"
    r"|actually|honestly|totally|particularly|always|ever|try to|have to|tend to|must|am|are|have) ){0,3}"
)
_I_AM = (
    rf"(?:{_I}(?: am| are|'?m|'re|(?:'ve| have) been| went| became| turned| (?:only )?eat| keep| follow)|\bas|being)"
)
_DIETS = (
    r"vegetarian|vegan|pesc[ae]t[ae]rian|kosher|halal|muslim|keto|paleo|co?eliac|diabetic|pregnant|sober|teetotal\w*"
    r"|plant.based"
)
_DEGREE = r"(?:(?:an?|on|now|also|both|all|mostly|strict\w*|long\w*|life\w*|committed|devout|newly|\w+ months) ){0,3}"
_NOT = r"(?:can ?not|can'?t|do not|don'?t|won'?t|will not|never|no longer|shouldn'?t|am not allowed to|am unable to)"
_NOT_A = rf"(?:{_I}(?: am| are|'?m|'re|'ve| have) {_SOFTENERS}|^|(?<=[.!?] ))(?:not|never been|no) {_SOFTENERS}"
_NOBODY = re.compile(r"\b(?:no|not|if|unless|anyone|anybody|you|your|those|people|without|any)\b[^.!?,]*$")

_DIET = re.compile(
    rf"{_I_AM} {_DEGREE}({_DIETS}|\w+(?=[ -]free\b))s?\b(?! (?:option|dish|menu|restaurant|place|food\b))"
    rf"|(?:^|[.!?] )(?:\w+ )?({_DIETS})s? here\b|\b(?:my|our) (?:\w+ )?({_DIETS}) (?:diet|lifestyle|self)"
    rf"|{_I}(?: have|'ve got) (co?eliac|diabetes)"
)
# What is avoided comes after these.
_BEFORE_A_LIST = re.compile(
    rf"(?P<medical>\b(?:allergic|allerg(?:y|ies)|intoleran(?:t|ce)|sensitiv(?:e|ity)) to )"
    rf"|{_I}(?: haven'?t| have not|'ve not|'ve never| have never) (?:eaten|drunk|touched|worn) "
    r"(?=.{3,30} (?:in|for|since) )"
    rf"|(?:(?:{_I}|\band|\bso) |^){_SOFTENERS}{_NOT} {_SOFTENERS}"
    r"(?:eat|drink|stand|wear|touch|tolerate|stomach|digest) "
    rf"|{_I} {_SOFTENERS}(?:can ?not|can'?t) have "
    rf"|{_I} {_SOFTENERS}{_NOT} {_SOFTENERS}(?:like|enjoy|care for|do|play|read|handle) "
    rf"|{_I}(?:'ve)? {_SOFTENERS}(?:hate|dislike|loathe|despise|detest|avoid|gave up|given up|quit|cut out"
    rf"|stopped (?:eating|drinking)|stay away from|steer clear of|never liked|eat no|drink no) "
    rf"|{_NOT_A}(?:(?:a |the )?(?:big |huge |biggest )?fan of|into|big on|keen on|fond of) "
)
# And before these.
_AFTER_A_THING = re.compile(
    r"(?P<medical> (?:allerg(?:y|ies)|intoleran(?:t|ce)|sensitivity)\b(?! to))"
    r"| (?:is|are)(?: just| really)?(?: not|n'?t)(?: really)? (?:for me|my thing|my cup of tea)"
    r"| (?:always )?(?:makes? me (?:sick|ill|gag|itch)|gives? me (?:hives|a rash|migraines|headaches))"
    r"| disgusts? me| gross(?:es)? me out"
    r"| (?:do|does)(?: not|n'?t) agree with me| (?:is|are) off.limits| (?:could|would|can) kill me"
)
_AROUND_A_THING = re.compile(
    rf"{_NOT_A}(?:much of )?an? (?:big |huge )?+([\w -]{{3,20}}?) (?:fan|person|drinker|eater|lover|guy|girl)\b"
    r"|\bno ([\w -]{3,20}?) for (?:me|us)\b"
)
_NO_DRINK = re.compile(
    rf"{_I} {_SOFTENERS}(?:{_NOT} drink|(?:quit|stopped|gave up) drinking)(?: any ?more| at all)?(?=[.,!;]|$| so| but)"
)
# However an allergy is put, the common allergens of its sentence are ruled out. Too many do less harm than too few.
_ALLERGY = re.compile(r"allerg|intoleran|anaphyla|epi.?pen|reaction to|react to|swell(?:s|ed)? up")
_ALLERGENS = re.compile(
    r"\b(shellfish|seafood|fish|shrimp|prawn|crab|lobster|peanut|tree nut|nut|almond|walnut|cashew|dairy|milk|lactose"
    r"|egg|gluten|wheat|soy|sesame|mustard|latex|wool|nickel)s?\b"
)
# In a need: "no pork", "without nuts", "dairy-free", "vegan".
_UNWANTED = re.compile(rf"\b(?:no|without|not?) (\w+)|(\w+)[ -]free\b|\b({_DIETS})")
_MOST_WORDS = 3
_PIECE = re.compile(rf"{WORD.pattern}|[^\s-]")


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(read_table("exclusion_words.txt")[name])


def ruled_out(text: str) -> list[str]:
    """The terms that the text's author avoids, for `falls_under`."""
    text = " ".join(text.lower().replace("’", "'").split())
    found = [next(filter(None, match.groups())) for match in _DIET.finditer(text)]
    found += ["alcohol"] * bool(_NO_DRINK.search(text))
    found += [next(filter(None, match.groups())) for match in _AROUND_A_THING.finditer(text)]
    for match in _BEFORE_A_LIST.finditer(text):
        if not (match["medical"] and _NOBODY.search(text[max(0, match.start() - 40) : match.start()])):
            found += _listed_after(text[match.end() : match.end() + 200])
    for match in _AFTER_A_THING.finditer(text):
        before = text[max(0, match.start() - 60) : match.start()]
        if not _NOBODY.search(before):
            found += _named_before(before, bool(match["medical"]))
    for sentence in re.split("[.!?] ", text):
        if (cue := _ALLERGY.search(sentence)) and not _NOBODY.search(sentence[: cue.start()]):
            found += _ALLERGENS.findall(sentence)
    terms = (_standing(term_of(one)) for one in found)
    return list(dict.fromkeys(filter(None, terms)))


def unwanted(need: str) -> list[str]:
    """The terms that a request's few words rule out."""
    named = (term_of(next(filter(None, match.groups()))) for match in _UNWANTED.finditer(need.lower()))
    return [*(wordings("as").get(term, term) for term in named if _is_a_thing(term)), *ruled_out(need)]


def _listed_after(text: str) -> Iterator[str]:
    """The things of "mussels, clams or oysters". After the first, only those that are known to be things."""
    words: list[str] = []
    is_first = True
    for piece in [*_PIECE.findall(text), "."]:
        is_joint = piece in (",", "and", "or", "nor", "/", "&")
        if not is_joint and piece[0].isalnum() and piece not in _listed("ends"):
            words.append(piece)
            continue
        if not words and piece in ("any", "all", "most", "and", "or"):
            continue
        term = term_of(" ".join(words))
        if (
            not words
            or len(words) > _MOST_WORDS
            or not (is_first or _is_a_thing(term) or _is_a_thing(key_of(words[-1])))
        ):
            return
        yield term
        if not is_joint:
            return
        words, is_first = [], False


def _named_before(text: str, is_medical: bool) -> Iterator[str]:
    """The things of "a severe nut and dairy [allergy]". "The soup [makes me sick]" is about one soup."""
    pieces = _PIECE.findall(text)
    while pieces:
        size = next((size for size in (2, 1) if _is_a_thing(term_of(" ".join(pieces[-size:])))), 0)
        if not size or (not is_medical and pieces[-size - 1 : -size] in (["the"], ["this"], ["their"], ["that"])):
            return
        yield " ".join(pieces[-size:])
        if pieces[-size - 1 : -size] not in (["and"], [","], ["/"], ["&"]):
            return
        del pieces[-size - 1 :]


def _is_a_thing(term: str) -> bool:
    return is_known(term) or bool(kinds_of(term))


def _standing(term: str) -> str | None:
    """Under its usual name, or None if it names nothing that could be avoided."""
    words = [word for word in term.split() if word not in ("eating", "drinking", "wearing", "playing")] or term.split()
    if len(words) > 1 and words[-1] in _listed("general") and not is_known(term):
        words.pop()
    term = " ".join(words)
    return None if not words or words[-1] in _listed("vague") else wordings("as").get(term, term)
