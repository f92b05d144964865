"""With this folder on PYTHONPATH, some words in a review make the process that segments it misbehave."""

import os
import signal
import sys
import time
from importlib.machinery import PathFinder
from pathlib import Path


def misbehave(word):
    if word == "crashword":
        os.kill(os.getpid(), signal.SIGKILL)
    if word == "raiseword":
        raise ValueError(word)
    # While the gate's file exists, stand still and say who is waiting.
    gate = Path(os.environ["TEST_GATE"])
    if word == "gateword" and gate.exists():
        gate.write_text(str(os.getpid()))
        while gate.exists():
            time.sleep(0.05)


class Finder:
    def find_spec(self, name, path, target=None):
        if name != "justirec.segmenter.features":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_patch(module):
            load(module)
            shape = module._shape
            module._shape = lambda word: (word.endswith("word") and misbehave(word)) or shape(word)

        spec.loader.exec_module = load_and_patch
        return spec


sys.meta_path.insert(0, Finder())
