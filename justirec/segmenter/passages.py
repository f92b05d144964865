"""Training rows for a tagger: passages of words, with a target for each output and NaN where none is known."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from pydantic import TypeAdapter

from justirec.errors import JustirecError
from justirec.segmenter.features import EDU_START, OUTPUTS, SENTENCE_START, TAGS, word_features
from justirec.segmenter.segmenter import Segmenter
from justirec.store.storage import Location
from justirec.text.parse import Tag
from justirec.text.words import Words, split_words

_WORDS_A_PASSAGE = 96

_FIELDS: dict[str, TypeAdapter] = {
    **dict.fromkeys(["doc", "text"], TypeAdapter(str)),
    **dict.fromkeys(["words", "upos"], TypeAdapter(list[str])),
    **dict.fromkeys(["edu_starts", "sentence_starts"], TypeAdapter(list[int])),
}

Document = dict[str, Any]


def passages(words: Words, targets: np.ndarray) -> pa.Table:
    """Each text, cut into equal parts that are short enough for an encoder."""
    cuts = [
        np.linspace(first, last, -((first - last) // _WORDS_A_PASSAGE) + 1).astype(np.int32)
        for first, last in zip(words.bounds, words.bounds[1:], strict=False)
    ]
    bounds = np.unique(np.concatenate(cuts))
    return pa.table(
        {
            "words": pa.ListArray.from_arrays(bounds, pa.array(words.forms, pa.string()).take(words.form)),
            "gaps": pa.ListArray.from_arrays(bounds, words.gap),
            "targets": pa.ListArray.from_arrays(bounds * OUTPUTS, targets.astype(np.float32).ravel()),
            "length": np.diff(bounds),
        }
    )


def unpack(rows: pa.Table) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The words, gaps and targets of passages, end to end."""
    words, gaps, targets = (pc.list_flatten(rows[column]) for column in ("words", "gaps", "targets"))
    return words.to_pylist(), gaps.to_numpy().copy(), targets.to_numpy().reshape(-1, OUTPUTS)


def predicted_passages(teacher: Segmenter, texts: Sequence[str]) -> pa.Table:
    words = split_words(texts)
    logits = torch.from_numpy(
        teacher.logits(words.bounds, *word_features(teacher.pieces, words.forms, words.form, words.gap))
    )
    targets = logits.sigmoid()
    targets[:, TAGS] = logits[:, TAGS].softmax(1)
    return passages(words, targets.numpy())


def annotated_passages(edus: str, syntax: Sequence[str], genres: set[str] | None) -> pa.Table:
    """Documents with gold EDUs, and sentences with gold tags. Where both have the same `doc`, they are merged."""
    sentences: dict[str, list[Document]] = {}
    for path in syntax:
        for sentence in read_annotations(path, ("doc", "text", "words", "upos")):
            sentences.setdefault(sentence["doc"], []).append(sentence)
    tables = []
    for document in read_annotations(edus, ("text", "edu_starts", "sentence_starts")):
        tagged = sentences.pop(document.get("doc", ""), [])
        if genres is None or "genre" not in document or document["genre"] in genres:
            tables.append(_annotate(document, tagged))
    if not tables:
        raise JustirecError(f"{edus} has no document of the genres asked for; see --genres")
    for tagged in sentences.values():
        starts = np.cumsum([0] + [len(sentence["text"]) + 1 for sentence in tagged[:-1]])
        text = " ".join(sentence["text"] for sentence in tagged)
        tables.append(_annotate({"text": text, "sentence_starts": starts}, tagged))
    return pa.concat_tables(tables).combine_chunks()


def read_annotations(path: str, keys: Sequence[str]) -> list[Document]:
    file = Location.of(path)
    documents = []
    with file.filesystem.open_input_stream(file.path) as stream:
        for number, line in enumerate(stream.read().splitlines(), 1):
            try:
                if line.strip():
                    document = json.loads(line)
                    documents.append(document | {key: _FIELDS[key].validate_python(document[key]) for key in keys})
            except (ValueError, KeyError, TypeError) as error:
                raise JustirecError(
                    f"{path}, line {number}: expected a JSON object with valid {', '.join(keys)}"
                ) from error
    return documents


def _annotate(document: Document, sentences: list[Document]) -> pa.Table:
    text = document["text"]
    words = split_words([text])
    targets = np.full((len(words), OUTPUTS), np.nan, np.float32)
    opens = np.isin(words.start, document["sentence_starts"])
    targets[:, SENTENCE_START] = opens
    if "edu_starts" in document:
        targets[:, EDU_START] = np.isin(words.start, document["edu_starts"])
    else:
        targets[opens, EDU_START] = 1
    tags = _tag_of_each_character(text, sentences)[words.start]
    targets[tags >= 0, TAGS] = np.eye(len(Tag))[tags[tags >= 0]]
    return passages(words, targets)


def _tag_of_each_character(text: str, sentences: list[Document]) -> np.ndarray:
    """-1 where there is none. Going by characters bridges the treebank's tokens and our words."""
    tags, cursor = np.full(len(text), -1), 0
    for sentence in sentences:
        origin = text.find(sentence["text"], cursor)
        if origin < 0:
            continue
        place, cursor = origin, origin + len(sentence["text"])
        for word, tag in zip(sentence["words"], sentence["upos"], strict=False):
            if (found := text.find(word, place, cursor)) >= 0:
                place = found + len(word)
                tags[found:place] = Tag.__members__.get(tag, -1)
    return tags
