import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from justirec.nn.model_folder import BUNDLED

ROOT = Path(__file__).parent.parent
RAY_FOLDERS = ("cluster", "pipelines", "serving", "training")


def test_the_wheel_holds_every_module_and_model(tmp_path):
    source = tmp_path / "source"
    for folder in ("justirec", *RAY_FOLDERS):
        shutil.copytree(ROOT / folder, source / folder, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    expected = {str(file.relative_to(source)) for file in (source / "justirec").rglob("*") if file.is_file()}
    beside = (file for name in RAY_FOLDERS for file in (source / name).rglob("*") if file.is_file())
    expected |= {f"justirec/{file.relative_to(source)}" for file in beside}
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    (wheel,) = (source / "dist").iterdir()
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name} == expected


def test_the_bundled_models_are_small_and_have_cards():
    assert sum(file.stat().st_size for file in BUNDLED.rglob("*") if file.is_file()) <= 60_000_000
    for kind in ("classifier", "segmenter", "opinions"):
        assert "justirec train" in (BUNDLED / kind / "README.md").read_text()
