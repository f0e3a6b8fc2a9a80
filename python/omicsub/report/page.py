"""Putting the report together: one HTML file, with each figure and table as a file of its own beside it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
import matplotlib

from omicsub.aliases import Clinical, GeneSets, Kinds, Omics, PerPatient, Regions, Subtypes, Validation
from omicsub.docstrings import documented
from omicsub.errors import OmicsubWarning, collecting, listing, warn
from omicsub.evidence.comparison import KNOWN
from omicsub.evidence.survival.treatment import TREATED
from omicsub.files import PathLike, refuse_existing, write_file
from omicsub.io.write import write_csv
from omicsub.progress import reporting, track
from omicsub.record.fit import Fit
from omicsub.report import prose
from omicsub.report.blocks import Block, render
from omicsub.report.clinical_results import ClinicalInputs
from omicsub.report.context import ReportContext, ReportOptions
from omicsub.report.portraits import portraits
from omicsub.report.sections import alterations, biomarkers, clinical, comparison, features, fit, pathways
from omicsub.report.sections.validation import second_cohort
from omicsub.report.skipping import SectionSkipped
from omicsub.report.validation_input import as_validation
from omicsub.results_folder import ResultsFolder

SECTIONS: dict[str, Callable[[ReportContext], Iterator[Block]]] = {
    "What happened to the data": fit.data,
    "Confounders": fit.audit,
    "The number of subtypes": fit.number_of_subtypes,
    "Consensus": fit.consensus,
    "Other partitions": fit.alternatives,
    "The latent space": fit.latent,
    "The omics": features.heatmaps,
    "Survival": clinical.survival,
    "Hazard ratios": clinical.hazards,
    "Treatment": clinical.treatment,
    "Clinical variables": clinical.clinical,
    "Agreement with other methods": comparison.agreement,
    "A second cohort": second_cohort,
    "Markers": features.markers,
    "Pathways": pathways.pathways,
    "Mutations": alterations.mutations,
    "Copy number": alterations.copy_number,
    "Burden": alterations.burden,
    "Biomarkers": biomarkers.biomarkers,
    "Importance of omics and regions": biomarkers.importance,
    "Training": fit.training,
}


@reporting()
@documented(known=KNOWN, treated=TREATED)
def subtype_report(
    subtypes: Subtypes,
    omics: Omics | None = None,
    clinical: Clinical | None = None,
    path: PathLike = "report.html",
    *,
    covariates: Sequence[str] | str | None = None,
    known: Subtypes | None = None,
    treatment: str | None = None,
    treated: Hashable = None,
    gene_sets: GeneSets | None = None,
    regions: Regions | None = None,
    validation: Validation | None = None,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    endpoint: Sequence[str] | str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> Path:
    """Write one self-contained HTML report. What the inputs can't support is left out, with the reason.

    Parameters
    ----------
    {subtypes}
    omics : dict of DataFrame, MuData or path, optional
        One table or file per omic, patients in rows.
    clinical : DataFrame or path, optional
        A table with one row per patient.
    path : str or Path
        For report.html, the tables (CSV) and figures (PDF and PNG) go into report_files/.
    covariates : sequence of str, optional
        The columns that hazard ratios are adjusted for; by default age and stage, where there are such columns.
    {known}
    treatment : str, optional
        The column of `clinical` that tells who was treated.
    {treated}
    gene_sets : dict or path, optional
        Named lists of genes, or a GMT file, for the section on pathways; by default MSigDB's Hallmark sets.
    {regions}
    validation : DataFrame, path, dict or tuple, optional
        The table of `validate_subtypes`, or its CSV file. Beside a model and its omics, it may be the second cohort
        itself: its omics, or a tuple of these and its clinical table.
    {kinds_and_batch_of_fit}
    endpoint : str or sequence of str, optional
        One or more of "OS", "PFS", "DFS", "DSS", "PFI", "DFI", "RFS" and "EFS"; by default overall survival. Each after
        the first adds its curves, tests and Cox model, in files such as survival_curves_pfs.csv.
    {time_and_event}
    {time_unit}
    {horizon}
    {strata}
    {seed}
    overwrite : bool
        Whether to replace the page, and the files that omicsub wrote for it.

    Returns
    -------
    Path

    Examples
    --------
    >>> import omicsub, tempfile
    >>> _, clinical = omicsub.simulate_cohort(40)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     omicsub.subtype_report(clinical["subtype"], None, clinical, f"{folder}/report.html").name
    'report.html'
    """
    page = Path(path).expanduser()
    refuse_existing([page], overwrite)
    outcomes = ClinicalInputs.of(
        clinical,
        endpoint=endpoint,
        time=time,
        event=event,
        time_unit=time_unit,
        horizon=horizon,
        strata=strata,
        covariates=covariates,
        treatment=treatment,
        treated=treated,
    )
    options = ReportOptions.of(outcomes, known, gene_sets, regions, seed)
    options = replace(options, validation=as_validation(validation, outcomes, options.seed, subtypes, omics))
    context = ReportContext.of(Fit.of(subtypes), omics, kinds, batch, options)
    inputs = [given for given in (subtypes, clinical, gene_sets, regions, validation) if isinstance(given, str | Path)]
    with ResultsFolder(page.with_name(f"{page.stem}_files"), overwrite, inputs).writing("report") as scratch:
        html = render_report(context, scratch)
    write_file(page, html.encode(), overwrite)
    return page


def render_report(context: ReportContext, assets: Path) -> str:
    """Write the tables and figures into `assets`, and return the page."""
    (assets / "figures").mkdir(parents=True, exist_ok=True)
    write_csv(context.fit.assignments_.rename_axis(index="sample"), assets / "subtypes.csv")
    with reporting(), matplotlib.rc_context({"text.usetex": False, "pdf.fonttype": 42}):
        sections = [_section(title, context, assets) for title in track(list(SECTIONS), "Writing the report")]
    with collecting():
        answer, subtypes = prose.answer(context), portraits(context)
    if boxes := sorted({c for section in sections for block in section["blocks"] for c in block.get("boxes", "")}):
        warn(f"No installed font has {listing(boxes)}, so the figures show boxes: install one, such as Noto Sans.")
    methods = prose.methods(context)
    environment = jinja2.Environment(loader=jinja2.PackageLoader("omicsub.report", "."), autoescape=True)
    return environment.get_template("report.html").render(
        answer=answer,
        portraits=subtypes,
        sections=[section for section in sections if section["blocks"]],
        left_out=_by_reason(sections),
        methods=methods,
        citations=prose.citations(methods),
        versions=prose.versions(),
        seed=context.seed,
        call=context.fit.call,
    )


def _by_reason(sections: list[dict[str, Any]]) -> dict[str, list[str]]:
    titles: dict[str, list[str]] = {}
    for section in sections:
        if section["omitted"]:
            part = "Part of " + section["title"] if section["blocks"] else section["title"]
            titles.setdefault(section["omitted"].replace("`", ""), []).append(part)
    return titles


def _section(title: str, context: ReportContext, assets: Path) -> dict[str, Any]:
    blocks, omitted = [], None
    with collecting() as caught:
        try:
            for block in SECTIONS[title](context):
                blocks.append(render(block, assets))
        except SectionSkipped as reason:
            omitted = str(reason)
            blocks = [] if all("text" in block for block in blocks) else blocks  # an introduction to nothing
    notes = dict.fromkeys(str(warning.message) for warning in caught if issubclass(warning.category, OmicsubWarning))
    return {"title": title, "blocks": blocks, "omitted": omitted, "notes": list(notes)}
