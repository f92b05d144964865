"""Runs on emulators of Google Cloud Storage and of Azure, and the stores that are refused."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from test_session import SEALED, needs_seal

from justirec import JustirecError, Run


@needs_seal
@pytest.mark.parametrize(("scheme", "emulator"), [("gs", "gcp-storage-emulator"), ("abfs", "azurite-blob")])
def test_a_run_with_nested_inputs_lives_there_as_on_a_disk(shell, tmp_path, scheme, emulator):
    path = f"{Path(sys.executable).parent}:{shell.env['PATH']}"
    if not shutil.which(emulator, path=path):
        pytest.skip(f"needs {emulator} on PATH")
    command = [*SEALED, sys.executable, Path(__file__).with_name("emulated_store.py"), scheme, tmp_path]
    result = subprocess.run(command, env=shell.env | {"PATH": path}, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert any(json.loads(result.stdout))


def test_a_store_that_is_not_known_to_replace_files_is_not_written_to(demo):
    with pytest.raises(JustirecError, match=r"cannot write to mock://.*s3://, gs:// or abfs://"):
        Run("mock:///run").label([demo / "reviews.jsonl"])
