"""What cluster/internals.py takes for granted of Ray. A failure here means that a new Ray needs that file looked at."""

import inspect
import subprocess
import sys
from pathlib import Path

import justirec


def test_ray_still_calls_what_we_replace(cli):
    import ray.train.torch
    from ray._private import auto_init_hook, node, services

    from justirec.cluster import internals

    starts = inspect.getsource(node.Node.start_head_processes) + inspect.getsource(node.Node.start_ray_processes)
    assert all(f"self.{name}(" in starts for name in ("start_api_server", "start_monitor", "start_log_monitor"))
    assert "self._register_sigint_handler(" in inspect.getsource(ray.train.torch.TorchTrainer.__mro__[1])
    assert "if enable_auto_connect and" in inspect.getsource(auto_init_hook.auto_init_ray)
    assert list(inspect.signature(services.start_ray_process).parameters)[:2] == ["command", "process_type"]
    assert '"--modules-to-load"' in (Path(ray.__file__).parent / "dashboard/dashboard.py").read_text()
    assert len(internals.autoscaler_status().cluster_resource_state.node_states) == 1
    assert internals.version_1_autoscaler_report() == {}
    assert not internals.was_scaled_down(ray.nodes()[0])


def test_nothing_else_reaches_into_ray():
    package = Path(justirec.__file__).parent
    files = {file for folder in (package, *package.iterdir()) if folder.is_dir() for file in folder.glob("*.py")}
    marks = ("ray._private", "ray.core", "._internal", "ray.experimental", "unittest")
    assert {file.name for file in files if any(mark in file.read_text() for mark in marks)} == {"internals.py"}


AFTER_AN_ERROR = """
import threading, time
from justirec.cluster.session import ray_session
try:
    with ray_session(cpus=1):
        import ray
        from justirec.pipelines.stages import on_tasks
        results = on_tasks([0, 60, 60], time.sleep)
        next(results)
        raise OSError("No space left on device")
except OSError as error:
    print(error)
print([thread.name for thread in threading.enumerate() if "StreamingExecutor" in thread.name])
try:
    ray.put(1)
except Exception:
    print("started", ray.is_initialized())
"""


def test_after_an_error_no_thread_goes_on_and_no_call_starts_another_ray(shell):
    from test_session import SEALED, can_seal

    command = [*(SEALED if can_seal else []), sys.executable, "-c", AFTER_AN_ERROR]
    result = subprocess.run(command, env=shell.env, capture_output=True, text=True, timeout=120)
    assert result.stdout.splitlines() == ["No space left on device", "[]", "started False"], result.stderr
    shell.assert_all_end()
