"""Install ccgparse without PyTorch, which parsing on a CPU never imports. Arguments go to pip."""

import subprocess
import sys
import tomllib
from pathlib import Path

root = Path(__file__).resolve().parents[1]
dependencies = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
light = [name for name in dependencies if not name.startswith("torch")]
sys.exit(subprocess.call([*pip, *light]) or subprocess.call([*pip, "--no-deps", *sys.argv[1:], str(root)]))
