"""The spellings that words are matched by."""

import re
from functools import lru_cache

from justirec.text.words import WORD, word_set

_NEGATED_VERB = re.compile(r".*n't|cannot|(ca|wo|ai|do|does|did|is|are|was|were|has|have|had|would|could|should)nt")
_PLURAL_RULES = [
    (re.compile(r"(..)ies$"), r"\1y"),
    (re.compile(r"(ss|sh|ch|x|zz|[at]to|ato|ngo|ero)es$"), r"\1"),
    (re.compile(r"(.\w(?<!\d)[^su'])s$"), r"\1"),
]
_CACHED_FORMS = 1 << 16
_IRREGULAR = """children child, men man, women woman, feet foot, teeth tooth, mice mouse, knives knife, lives life,
wives wife, leaves leaf, loaves loaf, halves half, shelves shelf, scarves scarf, calves calf, menus menu, lenses lens,
buses bus, chilies chili"""
IRREGULAR_PLURALS = dict(pair.split() for pair in _IRREGULAR.split(","))
# Singulars that the rules would get wrong: their plural is just an "s" more.
PLAIN_PLURALS = word_set("""cookie brownie smoothie veggie movie calorie hoodie selfie foodie hoagie goodie beanie
bootie freebie newbie shoe toe canoe quiche brioche ganache niche headache mousse zombie indie rookie onesie
genie necktie bowtie baddie collie patisserie rotisserie brasserie charcuterie""")
UNINFLECTED = word_set("""series species lens news canvas bias gas pants jeans shorts tights leggings clothes fries
grits electronics acoustics graphics christmas thanks tennis chassis axis basis this""")


@lru_cache(_CACHED_FORMS)
def plain(word: str) -> str:
    """Lower case, with "isn't", "dont" and the like as "not", and "I'd" as "would"."""
    word = word.lower().replace("’", "'")
    if _NEGATED_VERB.fullmatch(word):
        return "not"
    return "would" if word.endswith("'d") or word == "would've" else word


@lru_cache(_CACHED_FORMS)
def singular(word: str) -> str:
    """Lower case, without a plural or possessive ending."""
    word = word.lower().replace("’", "'").removesuffix("'s")
    if word in IRREGULAR_PLURALS or word in UNINFLECTED:
        return IRREGULAR_PLURALS.get(word, word)
    if word.endswith("s") and word[:-1] in PLAIN_PLURALS:
        return word[:-1]
    for pattern, replacement in _PLURAL_RULES:
        if pattern.search(word):
            return singular(pattern.sub(replacement, word))
    return word


@lru_cache(_CACHED_FORMS)
def aspect_name(typed: str) -> str:
    """As the lexicon spells it."""
    return WORD.sub(lambda word: singular(word[0]), " ".join(typed.split()))
