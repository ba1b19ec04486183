"""Training a supertagger: `train` goes from tagged sentences to a model folder."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from ccgparse.base.errors import InputError
from ccgparse.base.logs import show_progress
from ccgparse.model.folder import LARGE, LSTM, ModelFolder, check_output
from ccgparse.model.heads import HEADS
from ccgparse.model.scores import CATEGORIES
from ccgparse.model.settings import NetworkSettings
from ccgparse.taggers.large.network import LargeNetwork
from ccgparse.taggers.large.reader import Reads
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.torch_device import torch_device
from ccgparse.training.checkpoint import (
    FORMAT_VERSION,
    WITHOUT_ARCS,
    Checkpoint,
    Position,
    fingerprint,
    version_of,
)
from ccgparse.training.examples import Examples, encode_examples, make_batches
from ccgparse.training.export import RuleCounts, export, tables_for
from ccgparse.training.fine_tuning import all_but_pos, completed_by, inherited_files, untaught_scorers
from ccgparse.training.initial import final_weights, initial_network
from ccgparse.training.inventory import take_inventory
from ccgparse.training.learner import Accuracy, Learner
from ccgparse.training.optimiser import Optimiser
from ccgparse.training.readings import with_readings
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.table import SentenceTable
from ccgparse.training.teacher.store import ReadingStore
from ccgparse.training.ud.trainer import UdSettings
from ccgparse.training.ud_stage import pos_lessons, with_trees, write_scorer
from ccgparse.training.vectors import WordVectors
from ccgparse.treebank.conllu import ConlluSentence
from ccgparse.treebank.tagged import TaggedSentence
from ccgparse.ud.scorer import UdScorer

REPORT_SECONDS = 30.0
CHECKPOINT_SECONDS = 120.0
_MOST_THREADS_BY_DEFAULT = 4  # more would cut a batch of the default size too fine


def train(
    sentences: Sequence[TaggedSentence] | SentenceTable,
    output: Path,
    *,
    dev: Sequence[TaggedSentence] | SentenceTable = (),
    rule_counts: RuleCounts | None = None,
    ud: Sequence[ConlluSentence] = (),
    ud_epochs: int | None = None,
    network: NetworkSettings | None = None,
    architecture: type[Supertagger] = Supertagger,
    settings: TrainingSettings | None = None,
    vectors: WordVectors | None = None,
    base: ModelFolder | None = None,
    warm_start: ModelFolder | None = None,
    reader: Reads | None = None,
    name: str | None = None,
    checkpoint: Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    device: str = "auto",
    threads: int | None = None,
    report: Callable[[str], None] = show_progress,
) -> ModelFolder:
    """Train a model, or fine-tune `base`, and keep in `output` the epoch that is best on `dev`.

    With no `dev` the last epoch is kept. The checkpoint is `<output>.checkpoint` unless named;
    `resume` goes on from it if it is there. List a sentence several times to give it more weight.
    `ud` teaches POS tags, and then a UD scorer. With a base, it may be the only data.
    `warm_start` lends a new model its first weights, and nothing else.
    With a `reader`, or a large base, the model is a large one. By default `<checkpoint>.readings` keeps
    what the transformer has read.
    Another `architecture` is for experiments: the parser cannot load its weights.
    """
    settings, output = settings or TrainingSettings(), output.resolve()
    checkpoint = (checkpoint or output.with_name(output.name + ".checkpoint")).resolve()
    resume = resume and checkpoint.exists()
    _check_paths(output, checkpoint, base, may_replace=resume or overwrite)
    table = SentenceTable.of(sentences)
    network = _network_for(table, network, base, warm_start)
    target = torch_device(device)
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    threads = (threads or min(os.cpu_count() or 1, _MOST_THREADS_BY_DEFAULT)) if target.type == "cpu" else 1
    has_ccg, trees = len(table) > 0, with_trees(ud)
    table = SentenceTable.joined([table, pos_lessons(ud)]) if ud else table
    _check_data(table, trees, ud_epochs, base, has_ccg=has_ccg)
    version = version_of(checkpoint) if resume else FORMAT_VERSION
    frozen: list[str] = []
    reading = partial(_reading, reader, base, Path(f"{checkpoint}.readings"), device)
    with reading() as reader:
        if version == WITHOUT_ARCS:
            network = replace(network, arc_size=0)
        elif base:
            frozen = (untaught_scorers if has_ccg else all_but_pos)(base, table)
            table = completed_by(base, table, reader, categories=bool(ud))
        inventory = take_inventory(table, settings, vectors, base, warm_start)
        examples, held_out = (
            with_readings(encode_examples(part, inventory), part, reader, report)
            if reader
            else encode_examples(part, inventory)
            for part in (table, SentenceTable.of(dev))
        )
    inherited = inherited_files(base.path, own=(output, checkpoint)) if base else {}
    report(
        f"{len(examples.lengths):,} sentences, {examples.lengths.sum():,} words; the model knows "
        f"{len(inventory.vocabulary.words):,} words and {len(inventory.categories)} categories"
    )
    tables = tables_for(inventory.categories, rule_counts, base, has_arcs=network.arc_size > 0)
    earlier, architecture = base or warm_start, LargeNetwork if reader else architecture
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        model = initial_network(network, inventory, vectors, earlier, architecture).to(target)
    for place, parameter in model.named_parameters():
        parameter.requires_grad &= place.partition(".")[0] not in frozen
    optimiser = Optimiser(model, settings)
    if not optimiser.parameters:  # the data has only trees
        settings = replace(settings, epochs=1)
    origin = (
        network,
        settings,
        inventory.categories,
        earlier and earlier.name,
        vectors and vectors.table.shape,
    )
    saver = Checkpoint(
        checkpoint, version, fingerprint(version, origin, examples, held_out), model, optimiser
    )
    position = saver.restore() if resume else Position()
    if resume:
        report(f"resuming after {position.epoch} epochs and {position.batch} batches")
    else:
        saver.save(position)
    folder = ModelFolder(
        path=output,
        name=name or output.name,
        categories=inventory.categories,
        tags=inventory.tags,
        tagger=LARGE if reader else LSTM,
        settings=network,
        training={
            "words": int(examples.lengths.sum()),
            "base": base and base.name,
            **({"warm_start": warm_start.name} if warm_start else {}),
            "settings": asdict(settings),
        },
    )

    with _single_threaded_workers(threads) as pool:
        learner = Learner(model, settings, pool, threads)
        epochs = _Epochs(examples, settings, learner, saver, report)
        while position.epoch < settings.epochs:
            summary = epochs.finish(position)
            accuracy = learner.accuracy(held_out)
            position = Position(position.epoch + 1, 0, position.best_accuracy)
            if is_best := (accuracy[CATEGORIES] or 0) >= position.best_accuracy:
                position.best_accuracy = accuracy[CATEGORIES] or 0
                record = {**folder.training, "epoch": position.epoch, "dev_accuracy": accuracy}
                export(
                    replace(folder, training=record),
                    inventory.vocabulary,
                    final_weights(model),
                    tables,
                    inherited,
                )
            saver.save(position)
            report(summary + _describe(accuracy) + (", kept" if is_best else ""))
    if trees or (base and base.has_ud):
        with reading() as reader:
            write_scorer(
                ModelFolder.open(output),
                trees,
                table,
                base=base,
                reader=reader,
                settings=UdSettings(epochs=ud_epochs or UdSettings.epochs, seed=settings.seed),
                report=report,
            )
    return ModelFolder.open(output)


@dataclass(frozen=True)
class _Epochs:
    examples: Examples
    settings: TrainingSettings
    learner: Learner
    saver: Checkpoint
    report: Callable[[str], None]

    def finish(self, position: Position) -> str:
        """Train on what is left of the epoch, moving `position` along, and sum it up in a line."""
        settings, optimiser, lengths = self.settings, self.saver.optimiser, self.examples.lengths
        batches = make_batches(lengths, settings, np.random.default_rng([settings.seed, position.epoch]))
        title = f"epoch {position.epoch + 1}/{settings.epochs}"
        started = reported = saved = time.monotonic()
        total_loss, words, figures = 0.0, 0, "trained"
        for batch in batches[position.batch :] if optimiser.parameters else ():
            random = np.random.default_rng([settings.seed, position.epoch, position.batch + 1])
            loss, gradients = self.learner.gradients(self.examples, batch, optimiser.parameters, random)
            optimiser.step(
                gradients, (position.epoch + (position.batch + 0.5) / len(batches)) / settings.epochs
            )
            position.batch += 1
            total_loss += loss * lengths[batch].sum()
            words += lengths[batch].sum()
            now = time.monotonic()
            figures = f"loss {total_loss / words:.3f}, {words / (now - started):,.0f} words/s"
            if now - saved >= CHECKPOINT_SECONDS:
                self.saver.save(position)
                saved = now
            if now - reported >= REPORT_SECONDS:
                self.report(f"{title}, {position.batch / len(batches):.0%}: {figures}")
                reported = now
        return f"{title}: {figures}"


def _network_for(
    table: SentenceTable,
    asked: NetworkSettings | None,
    base: ModelFolder | None,
    warm_start: ModelFolder | None,
) -> NetworkSettings:
    if base and warm_start:
        raise InputError("give a base model or a warm start, not both")
    if base:
        if asked not in (None, base.settings, replace(base.settings, arc_size=NetworkSettings.arc_size)):
            raise InputError("fine-tuning keeps the base model's network, so its sizes cannot be set")
        return base.settings
    network = asked or NetworkSettings()
    if warm_start:
        lent = replace(warm_start.settings, arc_size=warm_start.settings.arc_size or network.arc_size)
        if asked and asked != lent:
            raise InputError(f"a warm start needs a network of the sizes of {warm_start.name}")
        network = lent
    return network if table.arcs.any() else replace(network, arc_size=0)


def _reading(
    reader: Reads | None, base: ModelFolder | None, store: Path, device: str
) -> AbstractContextManager[Reads | None]:
    if base and base.tagger == LARGE and not reader:
        return closing(ReadingStore(store, device))
    return nullcontext(reader)


def _check_data(
    table: SentenceTable,
    trees: Sequence[ConlluSentence],
    ud_epochs: int | None,
    base: ModelFolder | None,
    *,
    has_ccg: bool,
) -> None:
    if not len(table):
        raise InputError("the training data holds no sentences")
    if not (has_ccg or base):
        raise InputError("CoNLL-U has no categories: add CCG data, or give --base to start from a model")
    if not (has_ccg or trees or table.pos.names):
        raise InputError("the CoNLL-U data has neither heads and relations nor Penn tags to learn from")
    if ud_epochs is not None and ud_epochs < 1:
        raise InputError(f"ud_epochs must be at least 1, not {ud_epochs}")
    if base and base.has_ud:
        UdScorer.open(base)  # a damaged one is refused now, and not after the tagger's training


def _check_paths(output: Path, checkpoint: Path, base: ModelFolder | None, *, may_replace: bool) -> None:
    if checkpoint.is_relative_to(output):
        raise InputError(f"the checkpoint must lie outside the model folder {output}")
    if base and base.path.resolve() == output:
        raise InputError(f"{output} is the base model: write the fine-tuned one to another folder")
    if checkpoint.exists() and not may_replace:
        raise InputError(f"{checkpoint} holds an earlier run: give --resume or --overwrite")
    check_output(output, may_replace=may_replace)


@contextmanager
def _single_threaded_workers(count: int) -> Iterator[Executor]:
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(before)


def _describe(accuracy: Accuracy) -> str:
    titles = {CATEGORIES: "supertags"} | {name: head.title for name, head in HEADS.items()}
    return "".join(
        f", dev {titles[name]} {share:.2%}" for name, share in accuracy.items() if share is not None
    )
