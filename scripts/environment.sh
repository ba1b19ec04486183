# Sourced by ./run and ./test, with $root set to the checkout.

has_nvidia_gpu() {
    nvidia-smi -L >/dev/null 2>&1
}

# Makes .venv, and installs again only when pyproject.toml has changed. $1 is the extras, such as "[dev]".
# With none, and no GPU, PyTorch is left out.
install_project() {
    kind=$1
    [ -n "$kind" ] || has_nvidia_gpu || kind=-light
    stamp="$root/.venv/installed$kind"
    cmp -s "$root/pyproject.toml" "$stamp" && return
    if [ ! -x "$root/.venv/bin/pip" ]; then
        "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ccgparse needs Python 3.11 or later: set PYTHON to one")'
        "${PYTHON:-python3}" -m venv "$root/.venv"
    fi
    echo "Installing into $root/.venv." >&2
    if [ "$kind" = -light ]; then
        "$root/.venv/bin/python" "$root/scripts/install_light.py" --editable
    else
        has_nvidia_gpu || prefer_cpu_torch
        "$root/.venv/bin/pip" install --quiet --disable-pip-version-check --editable "$root$1"
    fi
    cp "$root/pyproject.toml" "$stamp"
}

# On Linux the usual PyTorch brings 5 GB of CUDA libraries. Its makers' own index has a build without them.
prefer_cpu_torch() {
    [ "$(uname)" = Linux ] || return 0
    set -- "$root/.venv/bin/pip" install --quiet --disable-pip-version-check torch==2.13.0
    "$root/.venv/bin/pip" show --quiet torch 2>/dev/null ||
        "$@" --retries 0 --index-url "${TORCH_CPU_INDEX:-https://download.pytorch.org/whl/cpu}" 2>/dev/null || "$@" || true
}
