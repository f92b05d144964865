"""Finding, naming and saving model folders: `config.json` and `model.safetensors`, with what else a kind needs."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from justirec.errors import JustirecError
from justirec.store.storage import Location

BUNDLED = Path(__file__).parent.parent / "bundled"
CONFIG, WEIGHTS, RECORD = "config.json", "model.safetensors", "training.json"
TOKENIZER, VOCABULARY, ASPECT_WORDS = "tokenizer.json", "vocabulary.json", "aspects.json"
# For TensorBoard, and written while the training still runs.
EVENTS = "events.out.tfevents.justirec"


def find_model(kind: str, name: str | Path | Location) -> Location:
    """`name` is "fast", for the bundled model of that kind, or a folder. A student is a classifier."""
    kind = "classifier" if kind == "student" else kind
    folder = Location.of(BUNDLED / kind if name == "fast" else name)
    for file in (CONFIG, WEIGHTS, TOKENIZER):
        if not (folder / file).exists():
            problem = f"has no {file}" if folder.exists() else "does not exist"
            raise JustirecError(f"the {kind} folder {name} {problem}; `justirec train {kind}` makes one")
    if _kind_of(folder) != kind:
        raise JustirecError(
            f"{name} holds a model, but not {'an opinion model' if kind == 'opinions' else f'a {kind}'}"
        )
    return folder


def _kind_of(folder: Location) -> str:
    config = (folder / CONFIG).read_json()
    return "segmenter" if "tagger" in config else "opinions" if "opinion_encoder" in config else "classifier"


def holds_opinion_model(name: str) -> bool:
    """Whether `name` is "fast" or a folder from `justirec train opinions`, and so no pretrained encoder."""
    return name == "fast" or any((one / CONFIG).exists() and _kind_of(one) == "opinions" for one in base_folders(name))


def stored_threshold(classifier: Location) -> float:
    return (classifier / CONFIG).read_json().get("justification_threshold", 0.5)


def portable_base(name: str) -> str:
    """A hub name as it is, and a folder as an absolute path, which workers can find."""
    return str(Location.of(name)) if Path(name).expanduser().is_dir() else name


def model_fingerprint(folder: Location) -> str:
    digest = hashlib.sha256()
    for file in (CONFIG, WEIGHTS, TOKENIZER):
        with (folder / file).open_buffered() as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())  # type: ignore[call-overload]
    return digest.hexdigest()[:16]


def output_folder(out: str | Location) -> Location:
    """Training may replace an earlier training's output, and nothing else."""
    folder = Location.of(out)
    ours = any((folder / file).exists() for file in (RECORD, EVENTS))
    if folder.exists() and (not folder.is_folder() or folder.children()) and not ours:
        raise JustirecError(f"{folder} exists and is not a model that justirec trained; choose another --out")
    return folder


def unfinished(model: Location) -> Location:
    """Where its training keeps a checkpoint."""
    return model.parent / f".{model.name}.training"


@contextmanager
def loading(what: object) -> Iterator[None]:
    """Weights, tokenizers and hub downloads each fail with exceptions of their own, some with a bare Exception."""
    try:
        yield
    except JustirecError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise JustirecError(f"cannot load the model {what}: {type(error).__name__}: {cause}") from error


def base_folders(base: str | None) -> list[Location]:
    """Nothing for a hub name, which each node downloads."""
    return [Location.of(base)] if base and ("://" in base or Path(base).expanduser().is_dir()) else []
