import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_two_packages_and_the_model(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"ccgparse", "ccgserve"}
    model = [name for name in names if name.startswith("ccgparse/models/en/")]
    assert "ccgparse/models/en/weights.safetensors" in model
    assert "ccgparse/models/en/parse-models/combined.safetensors" in model
    assert "ccgparse/models/en-large/weights.safetensors" in names
    assert not [name for name in model if name.endswith((".py", ".sh"))]


def test_the_installed_wheel_parses_and_compiles_once(wheel, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel]
    subprocess.run(install, check=True)
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}, "text": True, "check": True}
    where = "from ccgparse.model.folder import ModelFolder; print(ModelFolder.open().path)"
    found = subprocess.run([sys.executable, "-c", where], capture_output=True, **outside)
    assert Path(found.stdout.strip()).is_relative_to(site)

    command = [site / "bin/ccgparse", "parse", "--workers", "2", "--device", "cpu"]
    done = subprocess.run(command, input="The dog chased a cat.", capture_output=True, **outside)
    assert json.loads(done.stdout)["root"] == "S[dcl]"
    assert done.stderr.count("compiling the parser") == 1
    assert re.findall(r"compiled the \w+ \((\d) of 3\)\n", done.stderr) == ["1", "2", "3"]
    assert done.stderr.count("\n") == 4
