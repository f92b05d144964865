"""Where a submitted job starts. Until the packages are checked, it imports none that a node may lack."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from justirec.cluster import packages


def start() -> None:
    if problem := packages.shortcomings(packages.requirements()):
        sys.exit(f"justirec: the head node {problem}")
    from justirec.cli.main import main
    from justirec.cluster.jobs import CONFIG, FOLDER
    from justirec.store.storage import NO_WORKING_FOLDER

    # Relative paths mean what they would have meant there. In Ray's own folder, outputs would be lost.
    try:
        os.chdir(os.environ[FOLDER])
    except OSError:
        os.environ[NO_WORKING_FOLDER] = os.environ[FOLDER]
    with TemporaryDirectory() as folder:
        if config := os.environ[CONFIG]:
            (file := Path(folder, "config.yaml")).write_text(config, encoding="utf-8")
            # In place of the file named before it, which the cluster may lack.
            place = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
            sys.argv[place:place] = ["--config", str(file)]
        main()


if __name__ == "__main__":
    start()
