"""Settings that several parts share. A model's own settings sit beside the model."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from justirec.errors import JustirecError

Preset = Literal["small", "paper"]
Device = Literal["cpu", "gpu"]
_SMALLEST_SHRUNK_BATCH = 24


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A validated copy with the changes that are not None."""
        return self.model_validate(dict(self) | {name: value for name, value in changes.items() if value is not None})


def invalid(error: ValidationError) -> JustirecError:
    """The first thing wrong with some settings, as one line."""
    first = error.errors()[0]
    return JustirecError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")


def column_mapping(given: Mapping[str, str] | Iterable[str] | None) -> dict[str, str]:
    """From a dict, or from `--column`'s FIELD=NAME."""
    if isinstance(given, Mapping):
        return dict(given)
    pairs = [given] if isinstance(given, str) else list(given or ())
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise JustirecError(f"--column {wrong[0]} should look like text=Body")
    return dict(pair.split("=", 1) for pair in pairs)


class Compute(Settings):
    """What the user asks to run on. What is None is chosen for them."""

    workers: int | None = Field(default=None, ge=1)
    device: Device | None = None
    address: str | None = None
    cpus: int | None = Field(default=None, ge=1)


class Workers(Settings):
    """The shape of an actor pool or of a training group."""

    count: int = Field(ge=1)
    cpus: float = Field(ge=0)
    gpus: float = Field(default=0, ge=0)


class Schedule(Settings):
    """How a model is optimised. `batch_size` is the global one, shared among the workers."""

    epochs: int = Field(ge=1)
    batch_size: int = Field(ge=1)
    learning_rate: float = Field(gt=0)
    weight_decay: float = Field(default=0.01, ge=0)
    # Warm up over the first tenth of the steps, then fall linearly to zero.
    anneal: bool = True
    # Stop after this many epochs without a better dev score.
    patience: int | None = Field(default=None, ge=1)
    # Run fewer epochs on a large training set, so as to see about this many examples; never less than one epoch.
    example_budget: int | None = Field(default=None, ge=1)
    # Take smaller batches of a small training set, so that an epoch still has this many steps.
    fewest_steps: int = Field(default=1, ge=1)
    seed: int = Field(default=0, ge=0)

    def batch_size_for(self, rows: int) -> int:
        return min(self.batch_size, max(_SMALLEST_SHRUNK_BATCH, rows // self.fewest_steps))

    def epochs_for(self, rows: int) -> int:
        return min(self.epochs, max(1, round(self.example_budget / rows))) if self.example_budget else self.epochs


class LabelSettings(Settings):
    classifier: str = "fast"
    segmenter: str = "fast"
    opinions: str = "fast"
    threshold: float | None = Field(default=None, ge=0, le=1)
    # `student` scores everything, and `classifier` as much as it takes for this share of labels to be its own.
    cascade: bool = False
    student: str = "fast"
    agreement: float = Field(default=0.99, gt=0, le=1)
    lexicon: str | None = None
    items: str | None = None
    columns: dict[str, str] = {}
    encoding: str | None = None
    rating_scale: str | None = None
    # Characters of review text in a shard: the unit of work, and of what a killed run has to redo.
    shard_chars: int | None = Field(default=None, ge=1)


class DatasetSettings(Settings):
    """Sections 3.1 and 4.1 of the 2019 paper."""

    min_justifications: int = 5
    min_reviews: int = 3
    references: int = 5
    persona_aspects: int = 30
    min_word_count: int = 6
    max_words: int = 30_000
    seed: int = Field(default=0, ge=0)


class ServeSettings(Settings):
    """In seconds, and in requests."""

    deadline: float = Field(default=30, gt=0)
    queue: int = Field(default=256, ge=1)
    idle: float = Field(default=120, ge=0)
