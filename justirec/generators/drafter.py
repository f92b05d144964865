"""The bundled model behind `expand`: it makes a sentence of a phrase, by adding only words that state no fact.

The phrase's own words are copied, each once, so none is lost and a negation stays. They keep their order, but the
sentence may start in the middle and wrap around: "great recipes" is "The recipes are great".
"""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from typing import Self

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.config import Settings
from justirec.generators.decoding import beam_search, pick
from justirec.generators.generator import Prompts
from justirec.generators.layers import encode_both_ways
from justirec.generators.neural import Neural
from justirec.meaning.dictionary import capitalised, is_gradable, is_word
from justirec.nn.model_folder import BUNDLED, loading
from justirec.nn.recipe import padded
from justirec.store.storage import Location
from justirec.text.vocabulary import END, PAD, START, UNKNOWN, Vocabulary

# A longer phrase is taken to be a sentence already.
LONGEST_PHRASE = 12
# All that the drafter can write of its own.
GLUE = (
    *("a", "an", "the", "this", "these", "their", "it", "they", "them", "there", "I", "also"),
    *("is", "are", "was", "were", "am", "has", "have", "had", "it's", "they're", "I'm"),
)
# A sentence is a list of actions: after the special tokens, one to copy each place, and one to write each glue word.
COPY, WRITE = UNKNOWN + 1, UNKNOWN + 1 + LONGEST_PHRASE
_MOST_ADDED, _BEAM, _SPELLING_BUCKETS = 6, 6, 4096
# So that it learns to place an unknown word by its spelling and its neighbours.
_UNKNOWN_SHARE = 0.1
# In log-probability: the cost of opening as the last sentence did, and how far behind the best a sample may be.
_REPEAT_COST, _SAMPLED_WITHIN = 1.0, 1.5
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)]*$")
# Between two remarks in one phrase: "Poor quality - runs small". Not in "2 - 3 days", nor after "approx.".
_BREAK = re.compile(r"(?<!\d) [-–—]+ |[;:] |\.{2,}|(?<=[!?]) +|(?<=\w{4}\.) +(?=[A-Z])|\n")


class DrafterSettings(Settings):
    width: int = 128


class Drafter(Neural):
    Settings = DrafterSettings

    def __init__(self, settings: DrafterSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        width, actions = settings.width, WRITE + len(GLUE)
        self.features = nn.Embedding(len(vocabulary) + _SPELLING_BUCKETS, width, PAD)
        self.features.weight.data *= 0.1
        self.actions, self.dropout = nn.Embedding(actions, width), nn.Dropout(0.15)
        self.encoder = nn.GRU(width, width, batch_first=True, bidirectional=True)
        self.decoder = nn.GRUCell(2 * width, width)
        self.hidden = nn.Sequential(nn.Linear(2 * width, width), nn.Tanh())
        self.output, self.pointer = nn.Linear(width, actions), nn.Linear(width, width)

    @classmethod
    @cache
    def bundled(cls) -> Self:
        with loading(folder := BUNDLED / "drafter"):
            # It is too small to gain from a GPU.
            return cls.load(Location.of(folder), {}).cpu()

    def inputs(self, rows: pa.Table) -> dict[str, Tensor]:
        """A row has the `words` of a phrase and, unless they are to be found, the `actions` of its sentence."""
        phrases = rows["words"].to_pylist()
        features = nn.utils.rnn.pad_sequence([torch.tensor(list(map(self._features, one))) for one in phrases], True)
        if self.training:
            words = features[:, :, 0]
            words[(torch.rand(words.shape) < _UNKNOWN_SHARE) & (words != PAD)] = UNKNOWN
        if "actions" not in rows.column_names:
            return {"features": features}
        return {"features": features, "targets": padded([[START, *one, END] for one in rows["actions"].to_pylist()])}

    def forward(self, features: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        return self._losses(features, targets).sum(), (targets[:, 1:] != PAD).sum()

    @torch.inference_mode()
    def write(self, prompts: Prompts) -> list[list[str]]:
        """A sentence for each of a row's `phrases`: the likeliest or, for a row with a `seed`, a likely one."""
        rows = prompts.rows.select(["phrases", "seed"]).to_pylist()
        remarks = [[part for one in row["phrases"] for part in _BREAK.split(one) if part.strip()] for row in rows]
        options = self._sentences(list(dict.fromkeys(part for parts in remarks for part in parts)))
        return [[_draft([options[part] for part in own], row["seed"])] for own, row in zip(remarks, rows, strict=True)]

    def _sentences(self, phrases: Sequence[str]) -> dict[str, dict[str, float]]:
        """For each phrase, sentences and their log-probabilities."""
        found = {phrase: {_as_sentence(phrase.split()): 0.0} for phrase in phrases}
        words = {phrase: words_of(phrase) for phrase in phrases if _is_fragment(phrase)}
        if not words:
            return found
        words_in, lengths, first = self._encode(**self._on_device(pa.table({"words": list(words.values())})))
        beams = beam_search(
            lambda rows, actions, state: self._step(words_in[rows], lengths[rows], actions, state),
            first,
            _BEAM,
            LONGEST_PHRASE + _MOST_ADDED,
        )
        for (phrase, own), proposed in zip(words.items(), beams, strict=True):
            if beam := [actions for actions in proposed if _is_well_formed(actions, own)]:
                scores = -self._losses(**self._on_device(pa.table({"words": [own] * len(beam), "actions": beam})))
                # Another order of the words would be another reading of the phrase, and a less likely one.
                order = _copied(beam[int(scores.argmax())])
                found[phrase] = {
                    _as_sentence(_carried_out(actions, own)): score
                    for actions, score in zip(beam, scores.tolist(), strict=True)
                    if _copied(actions) == order
                }
        return found

    def _features(self, word: str) -> list[int]:
        word = word.lower().replace("’", "'").strip(",")
        spelling = (f"^{word[:1]}", word[-1:], f"2{word[-2:]}", f"3{word[-3:]}", f"gradable {is_gradable(word)}")
        buckets = (zlib.crc32(part.encode(errors="replace")) % _SPELLING_BUCKETS for part in spelling)
        return [self.vocabulary.ids.get(word, UNKNOWN), *(len(self.vocabulary) + bucket for bucket in buckets)]

    def _encode(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The words in their context [batch, LONGEST_PHRASE, width], their numbers, and the decoder's first state."""
        lengths, vectors = (features[:, :, 0] != PAD).sum(1), self.dropout(self.features(features).sum(2))
        states, last = encode_both_ways(self.encoder, vectors, lengths)
        words = F.pad(states + vectors, (0, 0, 0, LONGEST_PHRASE - vectors.shape[1]))
        return words, lengths, F.pad(last[:, 0].float(), (0, 2))

    def _step(self, words: Tensor, lengths: Tensor, actions: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """`state` [rows, beams, width + 2] ends with the next place to copy and the number of words copied."""
        rows, lengths = torch.arange(len(words), device=words.device)[:, None], lengths[:, None]
        is_copy, place = (actions >= COPY) & (actions < WRITE), (actions - COPY).clamp(0, LONGEST_PHRASE - 1)
        following, copied = torch.where(is_copy, (place + 1) % lengths, state[..., -2].long()), state[..., -1] + is_copy
        written = torch.where(is_copy[..., None], words[rows, place], self.actions(actions))
        ahead = words[rows, following] * (copied < lengths)[..., None]
        hidden = self.decoder(torch.cat([written, ahead], -1).flatten(0, 1), state[..., :-2].flatten(0, 1))
        hidden = hidden.unflatten(0, actions.shape).float()
        query = self.hidden(self.dropout(torch.cat([hidden, ahead], -1)))

        logits, places = self.output(query).float(), torch.arange(LONGEST_PHRASE, device=words.device)
        is_next = (places == following[..., None]) & (copied < lengths)[..., None]
        allowed = torch.where(copied[..., None] == 0, places < lengths[..., None], is_next)
        pointing = (self.pointer(query)[:, :, None] * words[:, None]).sum(-1)
        logits[..., COPY:WRITE] += pointing.masked_fill(~allowed, -torch.inf)
        logits[..., END] = logits[..., END].masked_fill(copied < lengths, -torch.inf)
        return logits, torch.cat([hidden, following[..., None], copied[..., None]], -1)

    def _losses(self, features: Tensor, targets: Tensor) -> Tensor:
        """Each sentence's cross-entropy."""
        words, lengths, first = self._encode(features)
        state, steps = first[:, None], []
        for actions in targets[:, :-1].split(1, dim=1):
            logits, state = self._step(words, lengths, actions, state)
            steps.append(logits)
        return F.cross_entropy(torch.cat(steps, 1).mT, targets[:, 1:], ignore_index=PAD, reduction="none").sum(1)


def words_of(phrase: str) -> list[str]:
    """As typed, but without the capitals of a heading ("Great Recipes") or of a sentence's start."""
    words = phrase.strip(" \t\r\n.!,;:").split()
    cases = [word[0].isupper() for word in words if len(word) > 3]
    is_heading = sum(cases) > len(cases) / 2

    def spelled(place: int, word: str) -> str:
        lower = word.lower()
        if lower == "i" or lower.startswith(("i'", "i’")):
            return word.capitalize()
        is_plain = (word.istitle() or word[1:].islower() or phrase.isupper()) and is_word(lower.strip(","))
        return lower if is_plain and (is_heading or not place) else (word.islower() and capitalised(word)) or word

    return [spelled(place, word) for place, word in enumerate(words)]


def _is_well_formed(actions: Sequence[int], words: Sequence[str]) -> bool:
    """Not "The price is" for a bare name, nor "The bad screen is very cool," for "very cool, bad screen"."""
    dangles = actions[-1] >= WRITE and GLUE[actions[-1] - WRITE] not in ("it", "them")
    wraps_a_comma = _copied(actions)[0] != COPY and any(word.endswith(",") for word in words)
    return not (dangles or wraps_a_comma)


def _copied(actions: Sequence[int]) -> list[int]:
    return [action for action in actions if action < WRITE]


def _carried_out(actions: Sequence[int], words: Sequence[str]) -> list[str]:
    return [words[action - COPY] if action < WRITE else GLUE[action - WRITE] for action in actions]


def _is_fragment(phrase: str) -> bool:
    """Whether it is like those that the drafter learned from: short, in Latin letters, and within one sentence."""
    words = words_of(phrase)
    is_latin = re.search("[a-zA-Z]", phrase) is not None
    return is_latin and len(words) <= LONGEST_PHRASE and not any(map(_SENTENCE_END.search, words))


def _as_sentence(words: Sequence[str]) -> str:
    text = " ".join(words)
    return text[:1].upper() + text[1:] + ("" if _SENTENCE_END.search(text) else ".")


def _draft(options: Sequence[dict[str, float]], seed: int | None) -> str:
    chosen: list[str] = []
    chances = np.random.default_rng(seed and seed % 2**64).random(len(options))
    for sentences, chance in zip(options, chances, strict=True):
        scores = torch.tensor([score - _cost(sentence, chosen) for sentence, score in sentences.items()])
        likely = scores.masked_fill(scores < scores.max() - _SAMPLED_WITHIN, -torch.inf)
        place = scores.argmax() if seed is None else pick(likely[None], torch.tensor([chance]))
        chosen.append(list(sentences)[int(place)])
    return " ".join(chosen)


def _cost(sentence: str, before: Sequence[str]) -> float:
    """Nothing comes before a first sentence for "also" to add to, and a later one should not open as the last did."""
    if not before:
        return 100.0 * ("also" in sentence.lower().split())
    return _REPEAT_COST * (sentence.split()[:2] == before[-1].split()[:2])
