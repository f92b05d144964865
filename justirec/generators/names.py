"""The generators by name. Kept free of torch, for the command line."""

from importlib import import_module
from typing import Any

from justirec.errors import JustirecError

# Name -> the class, in the module of this package that its lower-case spelling names.
GENERATORS = {"ref2seq": "Ref2Seq"}


def check_name(name: str) -> str:
    if name not in GENERATORS:
        raise JustirecError(f"there is no generator named {name!r}; choose from {', '.join(GENERATORS)}")
    return name


def generator_class(name: str) -> Any:
    class_name = GENERATORS[check_name(name)]
    return getattr(import_module(f"justirec.generators.{class_name.lower()}"), class_name)
