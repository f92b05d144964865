"""A user's lexicon: its aspects are the only ones tagged, and its pairs overrule the opinion model."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from justirec.aspects.scopes import negated, unasserted
from justirec.text.inflection import plain, singular
from justirec.text.parse import Parse
from justirec.text.phrases import PhraseFinder
from justirec.text.words import WORD

Row = dict[str, Any]


class ListedAspects:
    def __init__(self, lexicon: pa.Table) -> None:
        rows = lexicon.to_pylist()
        self._names = [row["aspect"] for row in rows for _ in (row["aspect"], *(row.get("synonyms") or ()))]
        spellings = (name for row in rows for name in (row["aspect"], *(row.get("synonyms") or ())))
        self._aspects = PhraseFinder([[singular(word) for word in WORD.findall(name)] for name in spellings])
        self._pairs = {(row["aspect"], one["word"]): one["polarity"] for row in rows for one in row["opinions"] or []}
        self._words = sorted({word for _, word in self._pairs})
        self._opinions = PhraseFinder([[plain(word) for word in WORD.findall(words)] for words in self._words])

    def overrule(self, parse: Parse, opinions: pa.Table) -> pa.Table:
        """`opinions` with an `aspect` column. Each use of a listed aspect has a row: polarity 0 if unjudged."""
        words, opens = parse.words, np.isin(np.arange(len(parse.words)), parse.bounds)
        read = opinions.to_pylist()
        judged: dict[int, list[int]] = defaultdict(list)
        firsts, lasts = (parse.word_at(opinions["row"], opinions[edge]) for edge in ("start", "end"))
        for number, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
            for word in range(first, last + 1) if first >= 0 else ():
                if words.start[word] < read[number]["end"]:
                    judged[word].append(number)
        listed = self._listed_words(parse, opens)
        rows, used = [row for row in read if row["start"] is None], set[int]()
        # From the right, since of "sushi chef" only the chef is judged.
        for first, last, place in self._aspects.find([*map(singular, words.forms)], words.form, opens).T[::-1].tolist():
            edu, own = parse.edu_of_word[first], [read[number] for number in judged[last] if number not in used]
            used.update(judged[last])
            span = {"row": parse.text_of_edu[edu], "start": words.start[first], "end": words.end[last]}
            span["aspect"] = self._names[place]
            rows += [row | span for row in self._overruled(span, own, listed[edu])]
        rows.sort(key=lambda row: (row["row"], row["opinion_start"] or 0 if row["start"] is None else row["start"]))
        return pa.Table.from_pylist(rows, opinions.schema.append(pa.field("aspect", pa.string())))

    def _listed_words(self, parse: Parse, opens: np.ndarray) -> dict[int, list[Row]]:
        """By EDU, the lexicon's opinion words, each with the `force` that a denial or a wish leaves it."""
        words, found = parse.words, defaultdict(list)
        force = np.where(unasserted(parse), 0, np.where(negated(parse), -1, 1))
        for first, last, place in self._opinions.find([*map(plain, words.forms)], words.form, opens).T.tolist():
            span = {"opinion_start": words.start[first], "opinion_end": words.end[last]}
            found[parse.edu_of_word[first]].append(span | {"word": self._words[place], "force": force[first]})
        return found

    def _overruled(self, span: Row, read: list[Row], listed: list[Row]) -> list[Row]:
        def polarity(one: Row) -> int | None:
            name = span["aspect"]
            return self._pairs.get((name, one["word"]), self._pairs.get((name.rpartition(" ")[2], one["word"])))

        def is_within(one: Row, row: Row) -> bool:
            return (
                row["opinion_start"] is not None and row["opinion_start"] <= one["opinion_start"] < row["opinion_end"]
            )

        pairs = [one | {"polarity": polarity(one) * one["force"]} for one in listed if polarity(one) is not None]
        if not read:
            return [min(pairs, key=lambda one: abs(one["opinion_start"] - span["start"]), default={"polarity": 0})]
        return [
            row | {"polarity": next((one for one in pairs if is_within(one, row)), row)["polarity"]} for row in read
        ]
