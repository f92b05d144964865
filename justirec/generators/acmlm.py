"""ACMLM (2019, section 3.3): BERT's masked language model, attending to aspects, edits a justification of the item."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from justirec.config import Schedule, Settings
from justirec.errors import JustirecError
from justirec.generators.decoding import pick
from justirec.generators.generator import Prompts
from justirec.generators.layers import AdditiveAttention, Memory
from justirec.generators.neural import Facts, Neural
from justirec.generators.retrieval import draw
from justirec.nn.model_folder import TOKENIZER
from justirec.nn.packed_bert import PackedBert, supports
from justirec.nn.pretrained import load_pretrained
from justirec.nn.recipe import padded
from justirec.store.storage import Location
from justirec.text.inflection import singular
from justirec.text.vocabulary import Vocabulary, lower_tokens
from justirec.text.wordpieces import PieceEncoder

_ASPECT_MASKING, _OTHER_MASKING = 0.3, 0.15
_PIECES_AN_ASPECT = 4
_TOKENS_A_BATCH = {"cpu": 2048, "cuda": 65_536}


class AcmlmSettings(Settings):
    base: str = "google-bert/bert-base-uncased"
    max_tokens: int = 30
    conditions: int = 10
    # The sampler takes this many steps for each piece: one round from all words, then the rest from the top k.
    rounds: int = 3
    temperature: float = 0.5
    top_k: int = 5
    # The base's own settings, so that a trained model loads without it.
    bert: dict[str, Any] = Field(default_factory=dict)


class Acmlm(Neural):
    Settings = AcmlmSettings
    presets: ClassVar = {
        "paper": (AcmlmSettings(), Schedule(epochs=5, batch_size=32, learning_rate=2e-5)),
        "small": (
            AcmlmSettings(base="google/bert_uncased_L-2_H-128_A-2"),
            Schedule(epochs=10, batch_size=128, learning_rate=1e-3, example_budget=120_000, fewest_steps=60),
        ),
    }
    # Which pieces the sampler may write: whole words and punctuation.
    writable: Tensor

    def __init__(self, settings: AcmlmSettings, vocabulary: Vocabulary, bert: Any, pieces: PieceEncoder) -> None:
        super().__init__(settings, vocabulary)
        self.bert, self.head, self.pieces = bert.bert, bert.cls, pieces
        self.mask = pieces.tokenizer.get_vocab()["[MASK]"]
        width = bert.config.hidden_size
        self.attention = AdditiveAttention(width)
        # Equation 8. The head's first layer on T + W a is a layer on [T; a], and from zero it starts as BERT's own.
        self.mix = nn.Linear(width, width, bias=False)
        nn.init.zeros_(self.mix.weight)
        self.spellings = [pieces.tokenizer.id_to_token(number) or "[]" for number in range(bert.config.vocab_size)]
        writable = [piece.isascii() and not piece.startswith(("##", "[")) for piece in self.spellings]
        self.register_buffer("writable", torch.tensor(writable), persistent=False)

    @classmethod
    def columns(cls, settings: Any) -> list[str]:
        return ["text", "aspects", "persona", "profile"]

    @classmethod
    def new(cls, settings: Any, facts: Facts) -> Self:
        bert = load_pretrained("AutoModelForMaskedLM", settings.base, dtype=torch.float32)
        if not supports(bert.config.to_dict()):
            raise JustirecError(f"acmlm needs a BERT as its --base, which {settings.base} is not")
        pieces = PieceEncoder.of(load_pretrained("AutoTokenizer", settings.base).backend_tokenizer.to_str().encode())
        return cls(settings.but(bert=bert.config.to_diff_dict()), facts.vocabulary, bert, pieces)

    @classmethod
    def _empty(cls, settings: Any, vocabulary: Vocabulary, folder: Location) -> Self:
        from transformers import BertConfig, BertForMaskedLM

        bert = BertForMaskedLM(BertConfig(**settings.bert))
        return cls(settings, vocabulary, bert, PieceEncoder.of((folder / TOKENIZER).read_bytes()))

    def save(self, name: str, folder: Path) -> None:
        super().save(name, folder)
        self.pieces.tokenizer.save(str(folder / TOKENIZER), pretty=False)

    def inputs(self, rows: pa.Table) -> dict[str, Tensor]:
        sentences, rates = [], []
        for text, aspects in zip(rows["text"].to_pylist(), rows["aspects"].to_pylist(), strict=True):
            named = {word for aspect in aspects for word in aspect.split()}
            words = self._words(text)
            sentences.append(self._marked(words))
            each = [_ASPECT_MASKING if singular(word) in named else _OTHER_MASKING for word, ids in words for _ in ids]
            rates.append([0.0, *each, 0.0])
        ids, chances = padded(sentences), nn.utils.rnn.pad_sequence(list(map(torch.tensor, rates)), batch_first=True)
        # The luckiest draw is always masked, so that every row teaches something.
        luck = torch.rand(ids.shape) / chances
        masked = ((luck < 1) | (luck == luck.amin(1, keepdim=True))) & (chances > 0)
        return {"ids": ids, "masked": masked, "conditions": self._conditions(rows)}

    def forward(self, ids: Tensor, masked: Tensor, conditions: Tensor) -> tuple[Tensor, Tensor]:
        lengths, order = (ids != 0).sum(1).sort(stable=True)
        ids, masked, conditions = ids[order], masked[order], conditions[order]
        real, (sizes, counts) = ids != 0, lengths.unique_consecutive(return_counts=True)
        # One lookup, since the gradient of each is as large as the whole table.
        shown = ids.masked_fill(masked, self.mask)[real]
        vectors = self.bert.embeddings.word_embeddings(torch.cat([shown, conditions.flatten()]))
        words, aspects = vectors.split([len(shown), conditions.numel()])
        states = self._encoder().encode(words, list(zip(counts.tolist(), sizes.tolist(), strict=True)), masked[real])
        memory = self.remember(aspects.unflatten(0, conditions.shape), conditions).of(masked.nonzero()[:, 0])
        return F.cross_entropy(self.logits(states, memory).float(), ids[masked], reduction="sum"), masked.sum()

    def remember(self, vectors: Tensor, conditions: Tensor) -> Memory:
        """An aspect is the mean of its pieces' `vectors` [batch, aspects, pieces, width]."""
        present = conditions != 0
        aspects = (vectors * present[..., None]).sum(2) / present.sum(2, keepdim=True).clamp(min=1)
        return self.attention.remember(aspects, present.any(2).sum(1))

    def logits(self, states: Tensor, memory: Memory) -> Tensor:
        """Equations 7 and 8, for the masked positions alone: the output layer is a quarter of BERT-base."""
        return self.head(states + self.mix(self.attention(states[:, None], memory)[:, 0]))

    def _encoder(self) -> PackedBert:
        return PackedBert(self.settings.bert, self.bert.named_parameters(), self.training)

    @torch.inference_mode()
    def write(self, prompts: Prompts) -> list[list[str]]:
        """Templates of one length are edited together, so there is no padding."""
        templates = [self._words(text or "") for text in draw(prompts)]
        lengths = np.array([sum(len(ids) for _, ids in words) for words in templates])
        conditions, seeds = self._conditions(prompts.rows).to(self.device), prompts.seeds()
        results: list[list[str]] = [[] for _ in templates]
        for length in set(lengths.tolist()) - {0}:
            alike = np.flatnonzero(lengths == length)
            for rows in np.array_split(alike, -(-len(alike) * length // _TOKENS_A_BATCH[self.device.type])):
                edited = self._edit([templates[row] for row in rows], conditions[rows], [seeds[row] for row in rows])
                for row, words in zip(rows, edited, strict=True):
                    results[row] = [self.vocabulary.readable(words)]
        return results

    def _edit(
        self, templates: list[list[tuple[str, list[int]]]], conditions: Tensor, seeds: list[int]
    ) -> list[list[str]]:
        """Equation 9. A word of several pieces stays as it is, since changing one would leave half a word."""
        settings, ids = self.settings, torch.tensor(list(map(self._marked, templates)), device=self.device)
        length = ids.shape[1] - 2
        firsts = [np.cumsum([1, *(len(pieces) for _, pieces in words)])[:-1] for words in templates]
        free = [
            [at for at, (_, pieces) in zip(*pair, strict=True) if len(pieces) == 1]
            for pair in zip(firsts, templates, strict=True)
        ]
        randoms = [np.random.default_rng(seed) for seed in seeds]
        steps = settings.rounds * length
        # Position 0 is the opening marker, which no word is read from.
        places = torch.tensor(np.array([r.choice(own or [0], steps) for r, own in zip(randoms, free, strict=True)]))
        chances = torch.tensor(np.array([random.random(steps) for random in randoms]), device=self.device)
        ids = self.sample(ids, places.to(self.device), chances, conditions)
        return [
            [
                self.spellings[row[at]] if len(pieces) == 1 else word
                for at, (word, pieces) in zip(own, words, strict=True)
            ]
            for row, own, words in zip(ids.tolist(), firsts, templates, strict=True)
        ]

    def sample(self, ids: Tensor, places: Tensor, chances: Tensor, conditions: Tensor) -> Tensor:
        """Each step draws each row's piece at `places` [rows, steps] anew.

        Most draws change nothing. So a place's top k are kept until another piece of its row changes, and BERT sees
        only the rows that have none.
        """
        settings, encoder, embed = self.settings, self._encoder(), self.bert.embeddings.word_embeddings
        memory, rows = self.remember(embed(conditions), conditions), torch.arange(len(ids), device=self.device)
        kept = torch.zeros_like(ids, dtype=torch.bool)
        top_logits = chances.new_zeros(*ids.shape, settings.top_k, dtype=torch.float32)
        top_pieces = torch.zeros_like(top_logits, dtype=torch.int64)
        for step, place in enumerate(places.unbind(1)):
            from_all = step < ids.shape[1] - 2
            asked = rows if from_all else rows[~kept[rows, place]]
            if len(asked):
                wanted = F.one_hot(place[asked], ids.shape[1]).bool().flatten()
                words = embed(ids[asked].flatten().masked_fill(wanted, self.mask))
                states = encoder.encode(words, [(len(asked), ids.shape[1])], wanted, one_each=True)
                logits = self.logits(states, memory.of(asked)).float().div_(settings.temperature)
                logits.masked_fill_(~self.writable, -torch.inf)
                top_logits[asked, place[asked]], top_pieces[asked, place[asked]] = logits.topk(settings.top_k)
            if from_all:
                drawn = pick(logits, chances[:, step])
            else:
                drawn = top_pieces[rows, place, pick(top_logits[rows, place], chances[:, step])]
            kept[drawn != ids[rows, place]] = False
            ids[rows, place], kept[rows, place] = drawn, True
        return ids

    def _words(self, text: str) -> list[tuple[str, list[int]]]:
        """The words that fit, each with its pieces. The final stop tells BERT that the sentence is complete."""
        words = [*words, "."] if (words := lower_tokens(text)) else []
        pieces = self.pieces.words(words).to_pylist()
        fit = np.cumsum(list(map(len, pieces))) <= self.settings.max_tokens - 2
        return [(word, ids) for word, ids, fits in zip(words, pieces, fit, strict=True) if fits and ids]

    def _marked(self, words: Sequence[tuple[str, list[int]]]) -> list[int]:
        return [self.pieces.markers[0], *(piece for _, ids in words for piece in ids), self.pieces.markers[1]]

    def _conditions(self, rows: pa.Table) -> Tensor:
        """[rows, aspects, pieces]: the aspects that persona and profile share, topped up from the profile."""
        most, aspects = self.settings.conditions, []
        for persona, profile in zip(rows["persona"].to_pylist(), rows["profile"].to_pylist(), strict=True):
            aspects += [*sorted(profile, key=lambda aspect: aspect not in persona), *[""] * most][:most]
        pieces = [ids[:_PIECES_AN_ASPECT] for ids in self.pieces.words(aspects).to_pylist()]
        return padded(pieces).unflatten(0, (-1, most))
