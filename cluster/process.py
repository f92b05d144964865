"""Whether this process is justirec's own. Only then may it start a Ray, set signal handlers or be replaced."""

import atexit
import gc
import os
import signal
import sys

_arguments: list[str] = []


def claim(module: str, *arguments: str) -> None:
    """Makes this process ours. Running `module` with `arguments` would start it again."""
    _arguments[:] = ["-m", module, *arguments]
    # A job is stopped this way, and must unwind as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Python would search the libraries' objects for garbage all through their import, and again at its exit.
    gc.set_threshold(100_000)
    atexit.register(_skip_the_last_collection)
    # Each worker has its own CPUs; a tokenizer's thread pool would take its neighbours'.
    os.environ["TOKENIZERS_PARALLELISM"] = "false"


def _skip_the_last_collection() -> None:
    # Triton, which comes with transformers, would list each of its objects as a leak.
    if "triton" not in sys.modules:
        gc.freeze()


def is_ours() -> bool:
    return bool(_arguments)


def python_arguments() -> list[str]:
    return list(_arguments)
