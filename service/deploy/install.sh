#!/bin/sh
# The image's install: install.sh SOURCE ENVIRONMENT cpu|cuda
set -eu
source=$1 environment=$2 target=$3
python3 -m venv "$environment"
pip="$environment/bin/pip install --quiet --no-cache-dir --disable-pip-version-check"
if [ "$target" = cuda ]; then
    $pip "$source"
else
    # Parsing on the CPU never imports PyTorch, which would be most of the image.
    python3 - "$source/pyproject.toml" >"$environment/requirements.txt" <<'PYTHON'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    print(*(name for name in tomllib.load(file)["project"]["dependencies"] if not name.startswith("torch")), sep="\n")
PYTHON
    $pip --requirement "$environment/requirements.txt"
    $pip --no-deps "$source"
fi
# Numba's cache may depend on a source file's exact time, and image layers keep only whole seconds.
packages=$(echo "$environment"/lib/python3*/site-packages)
find "$packages/ccgparse" -name '*.py' -exec touch -d "@$(date +%s)" {} +
"$environment/bin/python" -m compileall -q "$packages/ccgparse"
cp "$source/service/deploy/warm.sh" "$environment"
