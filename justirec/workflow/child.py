"""Running one call in a process of our own, so that the caller's keeps its signals, its environment and its imports."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from justirec.cluster import process
from justirec.errors import JustirecError


def call_in_child(call: Callable[[], Any]) -> Any:
    """Gives its result or raises its error. The child ends when this process does, or is interrupted."""
    with TemporaryDirectory(prefix="justirec-") as folder:
        Path(folder, "call").write_bytes(pickle.dumps(call))
        # A notebook or a scheduler has put something else in place of stderr, and the progress belongs there.
        relays = sys.stderr is not sys.__stderr__
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "justirec.workflow.child", folder],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path)},  # noqa: PTH100
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE if relays else None,
            text=True,
            errors="replace",
        )
        try:
            for line in child.stderr or ():
                sys.stderr.write(line)
            child.wait()
        finally:
            # Closes its stdin, at which it tidies up and ends.
            child.communicate()
        if not (reply := Path(folder, "reply")).exists():
            raise JustirecError(f"justirec's process ended with status {child.returncode}; call again to continue")
        result, error = pickle.loads(reply.read_bytes())
    if error:
        raise error
    return result


def _end_with_parent() -> None:
    os.read(0, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _answer(folder: Path) -> None:
    process.claim("justirec.workflow.child", str(folder))
    # Ctrl-C reaches the caller too, who decides.
    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    reply: tuple[Any, Exception | None]
    try:
        reply = pickle.loads((folder / "call").read_bytes())(), None
    except KeyboardInterrupt:
        sys.exit(130)
    except (JustirecError, OSError) as error:
        reply = None, error if isinstance(error, OSError) else JustirecError(str(error))
    except Exception:
        # Ray's own errors could not be unpickled without importing Ray.
        reply = None, RuntimeError(f"justirec failed:\n{traceback.format_exc()}")
    (folder / "reply").write_bytes(pickle.dumps(reply))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
