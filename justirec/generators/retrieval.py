"""Item-Rand (2019, section 4.2), and Rand (2018, section 4.3), whose texts are all training reviews."""

from justirec.generators.generator import Generator, Prompts
from justirec.text.vocabulary import as_sentence


class RandomText(Generator):
    def write(self, prompts: Prompts) -> list[list[str]]:
        return [[as_sentence(text)] if text else [] for text in draw(prompts)]


def draw(prompts: Prompts) -> list[str | None]:
    """Per row, one of its item's texts."""
    pools = map(prompts.texts_of, range(len(prompts.rows)))
    return [texts[seed % len(texts)] if texts else None for texts, seed in zip(pools, prompts.seeds(), strict=True)]
