#!/bin/sh
# The image's install: install.sh SOURCE ENVIRONMENT cpu|cuda
set -eu
source=$1 environment=$2 target=$3
python3 -m venv "$environment"
export PIP_NO_CACHE_DIR=1
if [ "$target" = cuda ]; then
    # The release that the tests run on.
    "$environment/bin/pip" install --quiet --disable-pip-version-check torch==2.13.0 "$source"
else
    "$environment/bin/python" "$source/scripts/install_light.py"
fi
# Numba's cache may depend on a source file's exact time, and image layers keep only whole seconds.
packages=$(echo "$environment"/lib/python3*/site-packages)
find "$packages/ccgparse" -name '*.py' -exec touch -d "@$(date +%s)" {} +
"$environment/bin/python" -m compileall -q "$packages/ccgparse"
cp "$source/service/deploy/warm.sh" "$environment"
