"""Reading several omics at once: a set of files, a cBioPortal folder, a GDC download, or a MuData file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from omicsub.aliases import OmicLike
from omicsub.cohort.containers import Table, layer_of, obs_table
from omicsub.cohort.orientation import shared_share
from omicsub.cohort.screening import screened
from omicsub.errors import InputError, listing
from omicsub.files import PathLike
from omicsub.io.clinical import clinical_files, read_clinical, read_portal_clinical
from omicsub.io.formats import cbioportal, gdc, hdf5
from omicsub.io.omic import open_omic
from omicsub.io.text.source import existing_file, naming, option_for, refuse_unused
from omicsub.progress import reporting

ClinicalReader = Callable[[], pd.DataFrame | None]


def read_files(
    paths: Mapping[str, PathLike],
    known_patients: Iterable[pd.Index] = (),
    patients_in: Mapping[str, str] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    layer: str | None = None,
) -> dict[str, Table]:
    """Where a file's names don't tell its orientation, its patients are the axis that the other inputs share."""
    files = {}
    for name, path in paths.items():
        own = option_for(path, "sheet", sheet), option_for(path, "layer", layer)
        files[name] = open_omic(path, (patients_in or {}).get(name), decimal, *own, omic=name)
    certain = [*known_patients, *(file.axes[not file.in_rows] for file in files.values() if file.in_rows is not None)]
    doubtful = [file for file in files.values() if file.in_rows is None]
    for file in doubtful:
        references = certain or [axis for other in doubtful if other is not file for axis in other.axes]
        rows, columns = (max((shared_share(a, b) for b in references), default=0) for a in file.axes)
        if max(rows, columns) > 0.3 and min(rows, columns) < 0.05:
            file.in_rows = rows > columns
    return {name: file.oriented() for name, file in files.items()}


def is_study(path: PathLike) -> bool:
    place = Path(path).expanduser()
    return place.is_dir() or place.suffix.lower() == ".h5mu" or bool(gdc.sample_sheets(place))


@reporting()
def read_study(
    path: PathLike, *, files: Mapping[str, PathLike | None] | None = None, layer: str | None = None
) -> tuple[dict[str, OmicLike], pd.DataFrame | None]:
    """Read all the omics of a study, and its clinical table.

    Parameters
    ----------
    path : str or Path
        The folder of a cBioPortal study, the folder of a GDC download with its sample sheet, or a .h5mu file.
    files : dict, optional
        For a cBioPortal study, the file to read for an omic or for "clinical", such as ``{"mrna": "data_x.txt"}``.
        A new name adds an omic. In any study, None leaves an omic out; in a folder, the clinical table too.
    layer : str, optional
        For a .h5mu file, the layer to read in place of `.X`, in the modalities that have it.

    Returns
    -------
    omics : dict
        From a folder, a DataFrame for each of mrna, mirna, cnv, methylation, protein and mutation that it has, with
        one sample a patient; ``attrs["source"]`` tells which file was chosen. From a .h5mu file, each AnnData.
    clinical : DataFrame or None
        One row per patient. From cBioPortal it has the columns of the patient's sample too, such as purity.

    Examples
    --------
    >>> import tempfile, pathlib, omicsub
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "data_cna.txt").write_text("Hugo_Symbol,P1,P2\\nTP53,-1,0")
    ...     omics, clinical = omicsub.read_study(folder)
    >>> omics["cnv"]["TP53"].to_dict()
    {'P1': -1.0, 'P2': 0.0}
    """
    omics, read_patients = open_study(path, files, layer)
    frames = {name: omic.noted_frame() if isinstance(omic, Table) else omic for name, omic in omics.items()}
    return frames, read_patients()


def open_study(
    path: PathLike, files: Mapping[str, PathLike | None] | None = None, layer: str | None = None
) -> tuple[dict[str, Any], ClinicalReader]:
    """The omics, and a function that reads the clinical table, which not every caller needs."""
    place, files = Path(path).expanduser(), dict(files or {})
    is_hdf5 = place.suffix.lower() in hdf5.SUFFIXES
    refuse_unused([path], layer=layer)
    if not is_hdf5 and not (place.exists() and is_study(place)):
        raise InputError(f"There is no folder at {str(path)!r}.")
    if is_hdf5:
        return _open_mudata(existing_file(path), files, layer)
    if not gdc.sample_sheets(place):
        return _open_portal(place, files)
    if no_clinical := not files.get("clinical", True):
        del files["clinical"]
    listed = gdc.list_files(place)
    tables = gdc.read_download(listed, _wanted([o for o in cbioportal.OMICS if o in set(listed["omic"])], files))
    omics = {name: screened(f"Omic {name!r}", table) for name, table in tables.items()}
    folder = place if place.is_dir() else place.parent
    return omics, lambda: None if no_clinical or not clinical_files(folder) else read_clinical(folder)


def _wanted(omics: list[str], files: dict[str, PathLike | None]) -> list[str]:
    if any(files.values()) or not set(files) <= set(omics):
        raise InputError(f"For this study, `files` can only leave out some of {listing(omics, 10)}.")
    return [omic for omic in omics if omic not in files]


def _open_mudata(
    file: Path, files: dict[str, PathLike | None], layer: str | None
) -> tuple[dict[str, Any], ClinicalReader]:
    with naming(file):
        data = hdf5.read_hdf5(file)
        modalities = dict(getattr(data, "mod", {file.stem: data}))
        omics = {name: modalities[name] for name in _wanted(list(modalities), files)}
        if layer is not None and not any(layer in omic.layers for omic in omics.values()):
            raise InputError(f"none of its modalities has the layer {layer!r}.")
        for name, omic in omics.items():
            omic.X, _ = layer_of(f"modality {name!r}", omic, layer if layer in omic.layers else None)
    return omics, lambda: obs_table(data)


def _open_portal(folder: Path, given: dict[str, PathLike | None]) -> tuple[dict[str, Table], ClinicalReader]:
    paths = {role: existing_file(folder / Path(file).expanduser()) if file else None for role, file in given.items()}
    files = cbioportal.choose_files(folder, paths)
    tables = {}
    for omic in dict.fromkeys([*cbioportal.OMICS, *given]):
        if omic in files and omic not in ("clinical", "samples", "panels"):
            table = open_omic(files[omic].path, "columns").oriented().noting(files[omic].choice)
            if omic == "cnv" and files[omic].meta.get("datatype", "").upper().startswith("DISCRETE"):
                table = replace(table, kind="gistic")
            tables[omic] = cbioportal.with_profiled_samples(folder, omic, table, files)
    if not tables:
        raise InputError(
            f"{str(folder)!r} has none of cBioPortal's data files, such as data_mrna_seq_v2_rsem.txt, and no "
            "gdc_sample_sheet.tsv, which the GDC's cart offers beside the download."
        )
    tables, kept = cbioportal.one_sample_each(tables, files.get("samples"))
    if "clinical" in given and not given["clinical"]:
        return tables, lambda: None
    patients, samples = (files[role].path if role in files else None for role in ("clinical", "samples"))
    return tables, lambda: read_portal_clinical(patients, samples, kept)
