"""Finding spaCy's transformer pipeline. Needs neither PyTorch nor spaCy, so the answer is quick."""

import json
from importlib.util import find_spec
from pathlib import Path

from ccgparse.base.errors import ModelError

# Our network learned from these very weights, and we read their file ourselves.
PIPELINE, VERSION = "en_core_web_trf", "3.8.0"
_LIBRARIES = ("torch", "spacy", "spacy_curated_transformers")


def pipeline_path() -> Path:
    """The folder of the pipeline's data, or one line that says what to run."""
    package = find_spec(PIPELINE)
    folder = Path(package.origin).parent if package and package.origin else None
    version = folder and json.loads((folder / "meta.json").read_bytes())["version"]
    steps = [] if all(map(find_spec, _LIBRARIES)) else ["pip install 'ccgparse[large]'"]
    if version != VERSION:
        steps.append(f"python -m spacy download {PIPELINE}-{VERSION} --direct")
    if steps or not folder:
        found = f", and {version} is installed" if version not in (None, VERSION) else ""
        raise ModelError(
            f"the transformer of {PIPELINE} {VERSION} is needed{found}: run {' && '.join(steps)}"
        )
    return folder / f"{PIPELINE}-{VERSION}"
