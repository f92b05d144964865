"""justirec turns raw reviews into one short, true, personal sentence on why an item suits a user."""

from importlib import import_module
from typing import Any

__version__ = "0.4.0"
__all__ = ["Expander", "Justifier", "JustirecError", "Labeller", "Run", "label_dataset", "read_reviews"]

# Loaded on first use, so that `justirec --help` does not wait for torch.
_MODULES = {
    "Expander": "answers.expander",
    "Justifier": "answers.justifier",
    "JustirecError": "errors",
    "Labeller": "labelling.labeller",
    "Run": "workflow.run",
    "label_dataset": "workflow.datasets",
    "read_reviews": "readers",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'justirec' has no attribute {name!r}")
    return getattr(import_module(f"justirec.{_MODULES[name]}"), name)
