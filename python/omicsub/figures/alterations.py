"""Figures of mutations and copy number."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, StepPatch
from matplotlib.ticker import FuncFormatter, PercentFormatter

from omicsub.docstrings import documented
from omicsub.evidence.features.burden import MUTATION_BURDEN, burden_tests
from omicsub.evidence.features.oncoprint import MULTI_HIT, MUTATED, WILD_TYPE
from omicsub.figures import style
from omicsub.figures.features import tidy, violins
from omicsub.palette import Colours, subtype_colours

UNSEQUENCED = "Not sequenced"
ALTERATION_COLOURS = {
    "Missense": "#117733",
    "In-frame": "#DDCC77",
    "Splice site": "#88CCEE",
    "Frameshift": "#332288",
    "Nonsense": "#CC3311",
    "Other": "#AA4499",
    MULTI_HIT: "#000000",
    MUTATED: "#333333",
    UNSEQUENCED: style.MISSING_GREY,
    WILD_TYPE: "#F2F2F2",
}
DIRECTIONS = {"gain": (1, "#B2182B"), "loss": (-1, "#2166AC")}


def _cells_of_calls(mutations: pd.DataFrame, subtypes: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    sequenced = mutations.notna().any(axis=1).to_numpy()
    mutations, subtypes = mutations[sequenced].astype(float), subtypes[sequenced]
    order = np.lexsort((*(-mutations.fillna(0).to_numpy().T[::-1]), pd.factorize(subtypes)[0]))
    cells = pd.DataFrame(np.where(mutations > 0, MUTATED, WILD_TYPE), mutations.index, mutations.columns)
    return cells.mask(mutations.isna().to_numpy()).iloc[order], subtypes.iloc[order]


@documented(**style.DESCRIPTIONS)
def plot_oncoprint(
    mutations: pd.DataFrame,
    subtypes: pd.Series | None = None,
    *,
    colours: Colours | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Who has which mutation, with each gene's frequency.

    Parameters
    ----------
    mutations : DataFrame
        The table of `oncoprint_table`, alone, which adds variant classes and adjusted p-values; or patients by genes,
        0 or 1, where patients who have only missing values were not sequenced, and are left out.
    {ordered_subtypes}
    {colours}
    {ax}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> mutations = pd.DataFrame({"TP53": [1, 1, 0, 0], "CTNNB1": [0, 0, 1, 0]})
    >>> figure = plot_oncoprint(mutations, pd.Series([1, 1, 2, 2]))
    """
    p_values = None
    if subtypes is None:
        table = tidy(mutations, ["gene", "position", "subtype", "alteration", "p_adjusted"], "oncoprint_table")
        genes = table.drop_duplicates("gene")
        cells = table.astype({"gene": object, "alteration": object})
        cells = cells.pivot(index="position", columns="gene", values="alteration")[list(genes["gene"])]
        subtypes = table.drop_duplicates("position").sort_values("position")["subtype"]
        p_values = ["" if np.isnan(p) else style.p_text(p) for p in genes["p_adjusted"]]
    else:
        cells, subtypes = _cells_of_calls(mutations, subtypes)
    colours, shares = colours or subtype_colours(subtypes), (cells.notna() & (cells != WILD_TYPE)).sum() / cells.count()
    kinds = pd.Index(list(ALTERATION_COLOURS)).get_indexer(cells.fillna(UNSEQUENCED).to_numpy().ravel("F"))
    key = style.swatches(colours) + [
        Patch(color=colour, label=f" {name}")
        for kind, (name, colour) in enumerate(ALTERATION_COLOURS.items())
        if kind in kinds and name != WILD_TYPE
    ]
    figure, ax = style.panel(ax, 0.9 + 0.2 * cells.shape[1] + 0.2 * -(-len(key) // 5))
    pixels = np.array(list(map(to_rgb, ALTERATION_COLOURS.values())))[kinds.reshape(cells.shape[::-1])]
    ax.imshow(np.vstack([[style.rgb(subtypes, colours)], pixels]), aspect="auto", interpolation="nearest")
    names = [f"{style.shortened(name, 26)} ({share:.0%})" for name, share in shares.items()]
    style.name_heatmap_rows(ax, ["subtype", *names], 34)
    ax.hlines(np.arange(len(names)) + 0.5, -0.5, len(subtypes) - 0.5, color="white", linewidth=2)
    for row, text in enumerate(["adjusted p", *p_values] if p_values else []):
        ax.annotate(text, (1.01, row), xycoords=ax.get_yaxis_transform(), va="center", fontsize=style.SMALL)
    style.hide_axes(ax)
    style.divide(ax, subtypes)
    ax.legend(handles=key, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=5, frameon=False, fontsize=style.SMALL)
    return figure


@documented(**style.DESCRIPTIONS)
def plot_burden(table: pd.DataFrame, *, colours: Colours | None = None) -> Figure:
    """A panel of violins for each measure of burden, with the Kruskal-Wallis test.

    Parameters
    ----------
    table : DataFrame
        From `burden_table`.
    {colours}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import omicsub
    >>> mutations = pd.DataFrame({"TP53": [1, 1, 0], "KRAS": [1, 0, 0]}, ["p1", "p2", "p3"])
    >>> figure = plot_burden(omicsub.burden_table(pd.Series([1, 1, 2], mutations.index), mutations))
    """
    tests, panels = burden_tests(table).drop_duplicates("measure"), []
    for measure, p_value in zip(tests["measure"], tests["p_value"], strict=True):
        own, name = table[table["measure"] == measure], measure.replace("_", " ").capitalize()
        title = name if np.isnan(p_value) else f"{name}\np = {style.p_text(p_value)}"
        panels.append(
            (title, np.log10(own["value"] + 1) if measure == MUTATION_BURDEN else own["value"], own["subtype"])
        )
    figure = violins(panels, colours or subtype_colours(table["subtype"]), 4)
    for ax, (_, values, _), measure, unit in zip(figure.axes, panels, tests["measure"], tests["unit"], strict=True):
        ax.set_ylabel(unit.capitalize(), fontsize=style.SMALL)
        if measure == MUTATION_BURDEN:  # hypermutated tumours would flatten the rest
            counts = np.array([0, *np.outer(10 ** np.arange(7), [1, 3]).ravel()])
            counts = counts[
                np.abs(np.log10(counts + 1) - (values.max() + values.min()) / 2) <= np.ptp(values) / 2 + 0.3
            ]
            ax.set_yticks(np.log10(counts + 1), [f"{count:,}" for count in counts])
        else:
            ax.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def plot_copy_number(table: pd.DataFrame) -> Figure:
    """A panel for each subtype, with the frequency of gains upwards and of losses downwards.

    Parameters
    ----------
    table : DataFrame
        From `copy_number_table`. Each region is drawn equally wide.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import omicsub
    >>> calls = pd.DataFrame({"MYC": [1, 2, 0, 0], "CDKN2A": [0, 0, -1, 0]}, ["p1", "p2", "p3", "p4"])
    >>> figure = plot_copy_number(omicsub.copy_number_table(pd.Series([1, 1, 2, 2], calls.index), calls))
    """
    groups = table.groupby("subtype", observed=True, sort=False)
    figure = style.new_figure(0.6 + 1.05 * len(groups))
    axes = figure.subplots(len(groups), sharex=True, squeeze=False)[:, 0]
    spans = table.groupby("chromosome")["position"].agg(["min", "max"]) + np.array([-0.5, 0.5])
    for ax, (subtype, own) in zip(axes, groups, strict=True):
        ax.broken_barh([(start, end - start) for start, end in spans.to_numpy()[1::2]], (-1, 2), facecolor="#F0F0F0")
        for direction, steps in own.groupby("direction", observed=True):
            sign, colour = DIRECTIONS[direction]
            edges = np.append(steps["position"] - 0.5, steps["position"].max() + 0.5)
            # `stairs` would walk through every step to find the axes' limits.
            ax.add_artist(StepPatch(sign * steps["frequency"].fillna(0), edges, color=colour, linewidth=0))
        ax.axhline(0, color="black", linewidth=0.5)
        ax.set(ylim=(-1, 1), xlim=(spans["min"].min(), spans["max"].max()), yticks=[-1, 0, 1])
        ax.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{abs(share):.0%}"))
        ax.tick_params(labelsize=7, bottom=False)
        style.title(style.open_frame(ax), f"{style.subtype_label(subtype)} (n = {own['n'].max()})", 9, loc="left")
    wide = spans[spans["max"] - spans["min"] >= spans["max"].max() / 55]
    ax.set_xticks(wide.mean(axis=1), wide.index)
    ax.set_xlabel("Chromosome")
    figure.supylabel("Loss (blue), gain (red)", fontsize=9)
    return figure
