"""Readers of what the bundled knowledge of English is made from: reviews, SCOWL, WordNet and sentence models."""

import csv
import gzip
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
WORDNET = Path("/usr/share/wordnet")
CORPORA = {
    "yelp_dense.json.gz": "text",
    "yelp_sparse.json.gz": "text",
    "amazon_tablets.json.gz": "reviewText",
    "reviews_Musical_Instruments_5.json.gz": "reviewText",
    "steam_games.jsonl.gz": "review",
    "womens_clothing.csv.zip": "Review Text",
}
# WordNet's numbers for its lexicographer files.
ANIMAL, ARTIFACT, FOOD, PLANT, SUBSTANCE = 5, 6, 13, 20, 27


def records(path: Path) -> Iterator[dict]:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield from csv.DictReader(io.TextIOWrapper(archive.open(archive.namelist()[0]), "utf-8"))
    else:
        with gzip.open(path, "rt") as lines:
            yield from map(json.loads, lines)


def spellings(data: Path, cache: Path) -> Counter[str]:
    """In how many reviews each spelling stands after a lower-case word, where a capital means something."""
    kept = cache / "spellings.json"
    if not kept.exists():
        inside = re.compile(r"(?<=[a-z,] )[^\W\d_]++(?!['’]t|\d)")
        counts: Counter[str] = Counter()
        for name, field in CORPORA.items():
            for record in records(data / "reviews" / name):
                counts.update(set(inside.findall(record.get(field) or "")))
        kept.write_text(json.dumps(counts, sort_keys=True))
    return Counter(json.loads(kept.read_text()))


def scowl(kinds: str, size: int) -> dict[str, int]:
    """SCOWL's entries of some kinds ("words|upper"), each with the size of the smallest list that has it."""
    sizes: dict[str, int] = {}
    for path in sorted(SCOWL.iterdir(), key=lambda path: (path.suffix, path.name)):
        found = re.fullmatch(rf"(?:english|american|british|british_z|variant_1)-(?:{kinds})\.(\d+)", path.name)
        if found and int(found[1]) <= size:
            for word in path.read_text().split():
                if not word.endswith("'s") or "contractions" in path.name:
                    sizes.setdefault(word, int(found[1]))
    return sizes


@dataclass(frozen=True)
class Synset:
    """One sense in WordNet."""

    topic: int
    words: list[str]
    pointers: list[tuple[str, str, str]]  # the symbol, the other sense, and which two words it joins

    def linked(self, symbol: str) -> list[str]:
        return [target for kind, target, _ in self.pointers if kind == symbol]


def synsets(part: str) -> dict[str, Synset]:
    """The senses of one part of speech ("noun", "adj"), by offset."""
    found = {}
    for line in (WORDNET / f"data.{part}").read_text().splitlines():
        if not line.startswith(" "):
            fields = line.split(" | ")[0].split()
            end = 4 + 2 * int(fields[3], 16)
            words = [word.split("(")[0].replace("_", " ") for word in fields[4:end:2]]
            starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            found[fields[0]] = Synset(int(fields[1]), words, [(*fields[i : i + 2], fields[i + 3]) for i in starts])
    return found


def senses(part: str) -> dict[str, list[str]]:
    """Each word's senses, the commonest first."""
    lines = [line.split() for line in (WORDNET / f"index.{part}").read_text().splitlines() if line[0] != " "]
    return {fields[0].replace("_", " "): fields[-int(fields[2]) :] for fields in lines}


def encode(model_name: str, phrases: list[str], cache: Path):
    """A sentence model's unit vectors. Those of an earlier call are read from `cache`."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    kept = cache / f"{model_name.split('/')[-1]}.pt"
    known, vectors = torch.load(kept) if kept.exists() else ([], None)
    if missing := sorted(set(phrases) - set(known)):
        pieces = AutoTokenizer.from_pretrained(model_name)(missing)["input_ids"]
        model = AutoModel.from_pretrained(model_name, dtype=torch.bfloat16).eval()
        parts = [] if vectors is None else [vectors]
        for length in sorted({len(ids) for ids in pieces}):
            alike = [i for i, ids in enumerate(pieces) if len(ids) == length]
            known += [missing[i] for i in alike]
            with torch.no_grad():
                for batch in torch.tensor([pieces[i] for i in alike]).split(256):
                    parts.append(model(batch).last_hidden_state.float().mean(1).half())
        vectors = torch.cat(parts)
        torch.save((known, vectors), kept)
    row = {phrase: i for i, phrase in enumerate(known)}
    return torch.nn.functional.normalize(vectors[[row[phrase] for phrase in phrases]].float())
