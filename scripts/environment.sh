# Sourced by ./run and ./test, with $root set to the checkout.

# Makes .venv, and installs again only when pyproject.toml has changed. $1 is the extras, such as "[dev]".
install_project() {
    stamp="$root/.venv/installed$1"
    cmp -s "$root/pyproject.toml" "$stamp" && return
    if [ ! -x "$root/.venv/bin/pip" ]; then
        "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ccgparse needs Python 3.11 or later: set PYTHON to one")'
        "${PYTHON:-python3}" -m venv "$root/.venv"
    fi
    echo "Installing into $root/.venv; the first time, PyTorch makes this take a few minutes." >&2
    "$root/.venv/bin/pip" install --quiet --disable-pip-version-check --editable "$root$1"
    cp "$root/pyproject.toml" "$stamp"
}

# Numba recompiles a kernel when its own file changes, but not when a function that it calls does.
drop_stale_kernels() {
    stamp="$root/.venv/sources"
    sources=$(find "$root/parser_core" -name '*.py' -exec cksum {} + | sort | cksum)
    [ -f "$stamp" ] && [ "$sources" = "$(cat "$stamp")" ] && return
    find "$root/parser_core" -name '*.nb[ic]' -delete
    echo "$sources" > "$stamp"
}
