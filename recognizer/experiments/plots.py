"""Plots of a sweep. No window is opened, and the caller's Matplotlib settings are not changed."""

import os
import warnings
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from knowledge.errors import InputError
from knowledge.utils.output_files import write_atomically
from recognizer.scoring import RecordEvaluation
from recognizer.scoring.confusion import METRIC_NAMES

if TYPE_CHECKING:
    from recognizer.experiments.curves import Sweep

# Without a date, the same sweep gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
# Okabe and Ito's colours. The dashes differ too, because curves often coincide.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9")
_DASHES = ("-", "--", "-.", ":", (0, (5, 4)))
_MARKER_STYLE: dict[str, Any] = {"markersize": 11, "clip_on": False, "zorder": 3}
_CJK_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic", "Microsoft YaHei")


def draw_curves(ax: Axes, sweep: Sweep, metric: str) -> Axes:
    """Draw `metric` against the threshold, in percent. For records, the best curve's two rates are added."""
    best = sweep.best(metric)
    thresholds = [point.threshold for point in sweep.curves[best.cosine]]
    for curve, style in _iterate_curves(sweep, METRIC_NAMES[metric]):
        ax.plot(thresholds, _get_percentages(curve, metric), **style)
    is_records = isinstance(sweep.evaluation, RecordEvaluation)
    if is_records:
        for name, dashes in (("pass_rate", "--"), ("flag_rate", ":")):
            rates = _get_percentages(sweep.curves[best.cosine], name)
            ax.plot(thresholds, rates, color="0.35", linestyle=dashes, label=METRIC_NAMES[name])
    score = 100 * getattr(best, metric)
    label = f"best: {score:.1f} at {best.threshold:g}" + f", cosine {best.cosine:g}" * (len(sweep.curves) > 1)
    ax.plot(best.threshold, score, "k*", label=label, **_MARKER_STYLE)
    ax.set(
        xlim=(0, 1),
        xlabel="Entailment threshold",
        ylabel="%" if is_records else f"{METRIC_NAMES[metric]} (%)",
    )
    ax.grid(alpha=0.3)
    ax.legend(fontsize="small", loc="best" if is_records else "lower center")
    return ax


def draw_trade_off(ax: Axes, sweep: Sweep) -> Axes:
    """Draw the ratio of supported records passed against that of unsupported records flagged, in percent."""
    evaluation, best = sweep.evaluation, sweep.best()
    assert isinstance(evaluation, RecordEvaluation)
    ax.plot([0, 100], [100, 0], color="0.75", linewidth=1, label="chance")
    area = evaluation.roc_auc
    for curve, style in _iterate_curves(
        sweep, "all thresholds" + (f", ROC AUC {100 * area:.1f}" if area else "")
    ):
        ax.plot(_get_percentages(curve, "flag_rate"), _get_percentages(curve, "pass_rate"), **style)
    current = 100 * (evaluation.flag_rate or 0), 100 * (evaluation.pass_rate or 0)
    ax.plot(*current, "o", color=_COLOURS[4], fillstyle="none", label="current threshold", **_MARKER_STYLE)
    label = f"best threshold: {best.threshold:g}"
    ax.plot(100 * best.flag_rate, 100 * best.pass_rate, "k*", label=label, **_MARKER_STYLE)
    ax.set(xlim=(-2, 102), ylim=(-2, 102))
    ax.set(xlabel=f"{METRIC_NAMES['flag_rate']} (%)", ylabel=f"{METRIC_NAMES['pass_rate']} (%)")
    ax.grid(alpha=0.3)
    ax.legend(fontsize="small", loc="lower left")
    return ax


def _iterate_curves(sweep: Sweep, sole_label: str) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    """Yield each curve with its line style. It is labelled by its cosine, unless it is the only one."""
    for (cosine, curve), colour, dashes in zip(sweep.curves.items(), cycle(_COLOURS), cycle(_DASHES)):
        label = f"cosine {cosine:g}" if len(sweep.curves) > 1 else sole_label
        yield curve, {"color": colour, "linestyle": dashes, "label": label}


def _get_percentages(curve: tuple[Any, ...], metric: str) -> list[float]:
    return [100 * getattr(point, metric) for point in curve]


def get_image_format(path: str | os.PathLike[str]) -> str:
    """Return the image format that the suffix of `path` selects."""
    if (image_format := Path(path).suffix.lower().lstrip(".")) not in _METADATA:
        raise InputError("a plot's name must end in .png, .svg or .pdf", path)
    return image_format


def save_figure(sweep: Sweep, path: str | os.PathLike[str], title: str) -> None:
    """Write two plots side by side: both metrics for pairs, or the trade-off and the scores for records."""
    image_format = get_image_format(path)
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    if isinstance(sweep.evaluation, RecordEvaluation):
        draw_trade_off(left, sweep)
    else:
        draw_curves(left, sweep, sweep.metrics[0])
    draw_curves(right, sweep, sweep.metrics[-1])
    installed_fonts = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in _CJK_FONTS if name in installed_fonts)]
    figure.suptitle(title, parse_math=False, fontfamily=fonts)
    with (
        rc_context({"svg.hashsalt": "awase"}),
        warnings.catch_warnings(),
        write_atomically(path, "wb") as stream,
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A file name that no installed font can show.
        figure.savefig(stream, format=image_format, dpi=150, metadata=_METADATA[image_format])
