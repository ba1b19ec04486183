"""The network's heads: what reads the LSTMs' states, besides the layers that score categories."""

from typing import NamedTuple

from ccgparse.model.scores import ARCS, ENTITIES, POS
from ccgparse.model.settings import ARC_DISTANCES, NetworkSettings

Shapes = dict[str, tuple[int, ...]]


class Head(NamedTuple):
    """Its name in `HEADS` is also that of its module, its column of training data and its scores."""

    title: str  # for messages
    loss_weight: str  # the training setting that weighs it; 0 leaves it out
    tags: str = ""  # if it gives one label a word: the key in `model.json` that lists them
    output: str = ""  # its last layer, as the weights file names it
    hidden: str = ""  # any ReLU layer under that


HEADS = {
    POS: Head("parts of speech", "pos_weight", "pos_tags", "pos"),
    ENTITIES: Head("entities", "entity_weight", "entity_tags", "entities.output", "entities.hidden"),
    ARCS: Head("arcs", "arc_weight"),
}
LABEL_HEADS = {name: head for name, head in HEADS.items() if head.tags}


def linear_shapes(layer: str, outputs: int, inputs: int) -> Shapes:
    return {f"{layer}.weight": (outputs, inputs), f"{layer}.bias": (outputs,)}


def head_shapes(name: str, settings: NetworkSettings, size: int) -> Shapes:
    """Of a head's weights. `size` is the number of its tags, or the arcs' width."""
    head, states = HEADS[name], 2 * settings.state_size
    if name == ARCS:
        vectors = {"arcs.additive": (size,), "arcs.multiplicative": (size,)}
        return (
            linear_shapes("arcs.roles", 2 * size, states)
            | vectors
            | {"arcs.distances": (ARC_DISTANCES, size)}
        )
    if not head.hidden:
        return linear_shapes(head.output, size, states)
    hidden = settings.hidden_size
    return linear_shapes(head.hidden, hidden, states) | linear_shapes(head.output, size, hidden)
