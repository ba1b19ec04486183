"""The benchmark's plots, from its JSON."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure


def _http(axes: Axes, result: dict) -> None:
    rates = {"ccgserve, over HTTP": result["sentences_per_second"]}
    if "ratio" in result:
        rates["spaCy en_core_web_sm"] = result["spacy"]["sentences_per_second"]
    _bars(axes, rates)
    axes.set(title="Raw text to parses", xlabel="sentences/s")


def _stages(axes: Axes, result: dict) -> None:
    _bars(axes, {name: 1e6 / rate for name, rate in result["sentences_per_second"].items()})
    axes.set(title="Each stage alone", xlabel="µs a sentence")


def _latency(axes: Axes, result: dict) -> None:
    rows = [row for row in result["by_load"] if "p50_ms" in row]
    _lines(axes, rows, "offered_sentences_per_second", {f"p{rank}_ms": f"p{rank}" for rank in (50, 90, 99)})
    title = f"Latency of {result['by_load'][0]['request_sentences']}-sentence requests"
    axes.set(title=title, xlabel="offered sentences/s", ylabel="ms", yscale="log")


def _length(axes: Axes, result: dict) -> None:
    _lines(axes, result["by_length"], "mean_words", {"tag_us": "tag", "search_us": "search and extract"})
    axes.set(title="Cost against length", xlabel="words", ylabel="µs a sentence", yscale="log")


def _batch_size(axes: Axes, result: dict) -> None:
    _lines(axes, result["by_batch_size"], "batch_size", {"tag_us": "tag", "search_us": "search and extract"})
    axes.set(
        title="Cost against batch size", xlabel="sentences", ylabel="µs a sentence", xscale="log", ylim=0
    )


def _workers(axes: Axes, result: dict) -> None:
    rates = result["sentences_per_second"]
    _bars(axes, {f"workers={workers}": rate for workers, rate in rates.items()})
    axes.set(title="The library", xlabel="sentences/s")


def _bars(axes: Axes, values: dict[str, float]) -> None:
    labels = [f"{value:,.0f}" if value >= 10 else f"{value:.1f}" for value in values.values()]
    axes.bar_label(axes.barh(list(values), list(values.values())), labels, padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.15)


def _lines(axes: Axes, rows: list[dict], x: str, series: dict[str, str]) -> None:
    for key, label in series.items():
        axes.plot([row[x] for row in rows], [row[key] for row in rows], marker="o", label=label)
    axes.legend()
    axes.grid(alpha=0.3)


_PLOTS = {
    "throughput": ("http", _http),
    "stages": ("stages", _stages),
    "latency": ("latency", _latency),
    "length": ("scaling", _length),
    "batch-size": ("scaling", _batch_size),
    "workers": ("library", _workers),
}


def draw(report: dict, folder: Path) -> None:
    machine = report["machine"]
    gpu = "" if report["device"] == "cpu" else f", {machine['gpu']}"
    for name, (section, plot) in _PLOTS.items():
        if section in report["sections"]:
            figure = Figure(figsize=(6.4, 3.4), layout="constrained")
            plot(figure.subplots(), report["sections"][section])
            figure.supxlabel(
                f"{machine['cpu']}, {machine['cores']} cores{gpu}", fontsize="small", color="grey"
            )
            figure.savefig(folder / f"{name}.png", dpi=120)
