"""Finding aspects in EDUs, and what the writer thinks of each."""

import numpy as np
import pyarrow as pa

from justirec.aspects.candidates import is_generic, names_of, noun_phrases
from justirec.aspects.inflection import singular
from justirec.aspects.links import Bond, link
from justirec.aspects.opinions import Opinions
from justirec.aspects.phrases import PhraseFinder
from justirec.aspects.tone import clause_tones
from justirec.text.parse import Parse, Tag
from justirec.text.words import WORD

MENTIONS = pa.schema(
    [
        ("edu", pa.int32()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("aspect", pa.string()),
        ("opinion", pa.string()),
        ("polarity", pa.int8()),
        ("tone", pa.int8()),
    ]
)


class AspectTagger:
    """Without a lexicon, any noun phrase that a general opinion word goes with is an aspect."""

    def __init__(self, lexicon: pa.Table | None) -> None:
        rows = [] if lexicon is None else lexicon.to_pylist()
        self._aspects = pa.array([row["aspect"] for row in rows], pa.string())
        phrases = [[singular(word) for word in WORD.findall(row["aspect"])] for row in rows]
        self._finder = None if lexicon is None else PhraseFinder(phrases)
        self._pairs = {(row["aspect"], o["word"]): o["polarity"] for row in rows for o in row["opinions"] or []}
        self._cues = {cue["word"]: cue["weight"] for row in rows for cue in row.get("cues") or []}

    def mentions(self, parse: Parse) -> pa.Table:
        """`polarity` comes only from an opinion on the aspect. Without one, `tone` is a guess from the clause."""
        opinions = Opinions(parse)
        text = opinions.text
        first, last, names = self._listed(opinions, self._finder) if self._finder else _unlisted(opinions)
        phrase, word, bond = link(opinions, first, last)
        spellings = text.spelling(word)
        pairs = zip(names.take(phrase).to_pylist(), spellings, opinions.general[word].tolist(), strict=True)
        polarity = opinions.in_context(word, np.array([self._polarity(*pair) for pair in pairs], np.int8))

        # The surest bond wins; within a chain, what follows "but", and then a complaint.
        order = np.lexsort((word, polarity, -text.before(opinions.contrast)[word], bond, phrase))
        order = order[polarity[order] != 0]
        best = order[np.diff(phrase[order], prepend=-1) > 0]
        chosen = np.full(len(first), len(word))
        chosen[phrase[best]] = best
        opinion = pa.array([*spellings, None], pa.string()).take(chosen)
        columns = [text.edu[first], parse.words.start[first], parse.words.end[last], names, opinion]
        stated = np.append(polarity, 0)[chosen]
        tone = np.where(stated, stated, clause_tones(opinions, self._cues, first, last))
        table = pa.table([*columns, stated, tone], schema=MENTIONS)
        return table if self._finder else table.filter(np.append(bond <= Bond.RESUMED, False)[chosen])

    def _polarity(self, aspect: str, opinion: str, general: int) -> int:
        of_head = self._pairs.get((aspect.rpartition(" ")[2], opinion), general)
        return self._pairs.get((aspect, opinion), of_head)

    def _listed(self, opinions: Opinions, finder: PhraseFinder) -> tuple[np.ndarray, np.ndarray, pa.Array]:
        text = opinions.text
        found = finder.find(text.singulars, text.form, text.opens_edu)
        first, last, _ = found
        # "It fits perfectly" is about the fit, but "it fits in a bag" and "a light bag" name no aspect.
        judged_verb = text.tagged(Tag.VERB) & (opinions.general != 0)[text.next] & ~opinions.attributive[text.next]
        nominal = opinions.noun | judged_verb | ~text.tagged(Tag.VERB, Tag.AUX, Tag.ADJ, Tag.ADV, Tag.ADP)
        found = found[:, (nominal & ~opinions.listed | judged_verb)[last] | (last > first)]
        # Of "sushi chef", only the chef is meant.
        modifies = np.zeros(found.shape[1], bool)
        modifies[:-1] = (text.next[found[1, :-1]] == found[0, 1:]) & (opinions.noun & ~text.opens_edu)[found[0, 1:]]
        first, last, aspect = found[:, ~modifies]
        return first, last, self._aspects.take(aspect)


def _unlisted(opinions: Opinions) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    first, last = noun_phrases(opinions)
    names = names_of(opinions, first, last)
    kept = ~is_generic(names)
    return first[kept], last[kept], names.filter(kept)
