"""Reading several omics at once: a set of files, a cBioPortal study's folder, or a MuData file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from omicsub.cohort.orientation import shared_share
from omicsub.cohort.sample_ids import patient_key
from omicsub.errors import InputError
from omicsub.files import PathLike
from omicsub.io.clinical import read_clinical
from omicsub.io.formats import hdf5
from omicsub.io.omic import open_omic, read_omic
from omicsub.io.text.source import existing_file, naming

# How cBioPortal's files begin, after "data_", best first.
PORTAL_FILES = {
    "mrna": (r"(mrna|rna_seq|expression)(?!.*(mirna|zscore|outlier))", r"(mrna|rna_seq|expression)(?!.*mirna)"),
    "mirna": (r"(expression_)?mirna(?!.*zscore)", r"(expression_)?mirna"),
    "cnv": (r"cna(_discrete)?\.", r"(log2_?|linear_)cna|cna_log2"),
    "methylation": (r"methylation",),
    "protein": (r"(rppa|protein)(?!.*zscore)", r"rppa|protein"),
    "mutation": (r"mutations(_extended)?\.",),
}


def read_files(
    paths: Mapping[str, PathLike],
    known_patients: Iterable[pd.Index] = (),
    patients_in: Mapping[str, str] | None = None,
    **options: str | None,
) -> dict[str, Any]:
    """Where a file's names don't tell its orientation, its patients are the axis that the other inputs share."""
    sides = patients_in or {}
    # An AnnData file stays one, as a data frame would make a sparse matrix dense.
    annotated = {
        name: _read_hdf5(path)
        for name, path in paths.items()
        if Path(path).suffix.lower() == ".h5ad" and sides.get(name, "rows") == "rows"
    }
    files = {name: open_omic(path, sides.get(name), **options) for name, path in paths.items() if name not in annotated}
    certain = [*known_patients, *(data.obs_names for data in annotated.values())]
    certain += [file.oriented().index for file in files.values() if file.in_rows is not None]
    doubtful = [file for file in files.values() if file.in_rows is None]
    for file in doubtful:
        references = certain or [axis for other in doubtful if other is not file for axis in other.frame.axes]
        rows, columns = (max((shared_share(a, b) for b in references), default=0) for a in file.frame.axes)
        if max(rows, columns) > 0.3 and min(rows, columns) < 0.05:
            file.in_rows = rows > columns
    return {name: files[name].oriented() if name in files else annotated[name] for name in paths}


def _read_hdf5(path: PathLike) -> Any:
    with naming(file := existing_file(path)):
        return hdf5.read_hdf5(file)


def read_study(path: PathLike) -> tuple[dict[str, Any], pd.DataFrame | None]:
    """Read a whole study.

    Parameters
    ----------
    path : str or Path
        The folder of a cBioPortal study, or a .h5mu file.

    Returns
    -------
    omics : dict
        From a folder, those of mrna, mirna, cnv, methylation, protein and mutation that it has.
    clinical : DataFrame or None
    """
    folder = Path(path).expanduser()
    if folder.suffix.lower() in hdf5.SUFFIXES:
        data = _read_hdf5(path)
        return dict(getattr(data, "mod", {folder.stem: data})), data.obs
    if not folder.is_dir():
        raise InputError(f"There is no folder at {str(path)!r}.")
    files = sorted(file for file in folder.glob("data_*") if file.is_file() and "normal_" not in file.name.lower())

    def first(*patterns: str) -> Path | None:
        return next((f for p in patterns for f in files if re.match(f"data_(?:{p})", f.name, re.IGNORECASE)), None)

    chosen = {name: found for name, patterns in PORTAL_FILES.items() if (found := first(*patterns))}
    if not chosen:
        raise InputError(f"{str(path)!r} has none of cBioPortal's data files, such as data_mrna_seq_v2_rsem.txt.")
    omics = {
        name: read_omic(file, patients_in=None if name == "mutation" else "columns") for name, file in chosen.items()
    }
    if "mutation" in omics:
        unmutated = pd.Index(_sequenced(folder)).difference(omics["mutation"].index)
        omics["mutation"] = omics["mutation"].reindex(omics["mutation"].index.append(unmutated), fill_value=0)
    if samples := first("clinical_samples?"):
        owners = read_clinical(samples).get("PATIENT_ID", pd.Series()).dropna()
        # A TCGA barcode already tells its patient, and also whether the tissue is normal.
        renamed = {s: _text(patient) for s, patient in owners.items() if patient_key(s) != patient_key(patient)}
        omics = {name: omic.rename(index=renamed) for name, omic in omics.items()}
    patients = first("clinical_patients?", r"clinical\.")
    return omics, read_clinical(patients) if patients else None


def _text(name: object) -> str:
    return f"{name:.0f}" if isinstance(name, float) else str(name)


def _sequenced(folder: Path) -> list[str]:
    """A MAF has no row for a sample without mutations; the study's case list has."""
    cases = folder / "case_lists" / "cases_sequenced.txt"
    listed = (
        re.search(r"^case_list_ids:(.*)", cases.read_text(errors="replace"), re.MULTILINE) if cases.is_file() else None
    )
    return listed[1].split() if listed else []
