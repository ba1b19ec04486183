"""A clear message for a library that only an extra installs."""

from importlib.util import find_spec

from ccgparse.base.errors import CcgError

TORCH_ADVICE = "needs PyTorch, which the light install leaves out: pip install torch"


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise CcgError(f"{purpose} needs {module}: pip install 'ccgparse[{extra}]'")
