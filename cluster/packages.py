"""Whether a node's Python can run justirec. Imports only what Ray itself needs, since all else may be missing."""

import os
import sys
from importlib import metadata

from packaging.requirements import Requirement

# How a job's code, which is uploaded without its metadata, knows its requirements.
REQUIREMENTS = "JUSTIREC_REQUIREMENTS"
_OLDEST_PYTHON = (3, 14)


def requirements() -> list[str]:
    if REQUIREMENTS in os.environ:
        return os.environ[REQUIREMENTS].splitlines()
    return [line for line in metadata.requires("justirec") or [] if "extra ==" not in line]


def shortcomings(needed: list[str]) -> str:
    """What is wrong here and what to do about it, or nothing."""
    if sys.version_info[:2] < _OLDEST_PYTHON:
        return f"has Python {sys.version.split()[0]}; start Ray with Python 3.14"
    wrong = {}
    for line, requirement in zip(needed, map(Requirement, needed), strict=True):
        try:
            version = metadata.version(requirement.name)
        except metadata.PackageNotFoundError:
            wrong[line] = f"no {requirement.name}"
        else:
            if not requirement.specifier.contains(version, prereleases=True):
                wrong[line] = f"{requirement.name} {version}"
    command = "pip install " + " ".join(f"'{line}'" for line in wrong)
    return f"has {', '.join(wrong.values())}; on every node, run: {command}" if wrong else ""
