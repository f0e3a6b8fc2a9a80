"""What the files of a cBioPortal study are: by its meta files, and by their names where it has none."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.cohort.containers import Table, dense
from omicsub.cohort.sample_ids import patient_key
from omicsub.errors import InputError, listing
from omicsub.io.text.layout import find_layout
from omicsub.io.text.records import read_text_columns
from omicsub.io.text.source import naming, open_lines
from omicsub.io.tumour_samples import named_by_patient, passed_over, sample_key
from omicsub.spelling import MISSING, plain_name

OMICS = ("mrna", "mirna", "cnv", "methylation", "protein", "mutation")
# Each role's files, best first: as "genetic_alteration_type datatype generic_assay_type", and as a name after "data_".
ROLES = (
    ("mirna", r"(?:mrna|micro_rna)_expression (?!z-score|discrete).*mirna", r"(expression_)?mirna(?!.*zscore)"),
    ("mirna", r"(?:mrna|micro_rna)_expression .*mirna", r"(expression_)?mirna"),
    ("mrna", r"mrna_expression continuous", r"(mrna|rna_seq|expression)(?!.*(mirna|zscore|outlier))"),
    ("mrna", r"mrna_expression", r"(mrna|rna_seq|expression)(?!.*mirna)"),
    ("cnv", r"copy_number_alteration discrete", r"cna(_discrete)?(_long)?\.(?!seg)"),
    ("cnv", r"copy_number_alteration (continuous|log2)", r"(log2_?|linear_)cna|cna_log2"),
    ("cnv", r"copy_number_alteration seg", r".*\.seg"),
    ("methylation", r"methylation|generic_assay \S+ methylation", r"methylation"),
    ("protein", r"protein_level (?!z-score|.*phospho)", r"(rppa|protein)(?!.*zscore)"),
    ("protein", r"protein_level", r"rppa|protein"),
    ("mutation", r"mutation_extended", r"mutations(_extended)?\."),
    ("samples", r"clinical sample_attributes", r"(bcr_)?clinical_(data_)?samples?\."),
    ("clinical", r"clinical patient_attributes", r"(bcr_)?clinical_(data_)?patients?\."),
    ("clinical", r"clinical", r"clinical\."),
    ("panels", r"gene_panel_matrix", r"gene_(panel_)?matrix"),
)
WHOLE_EXOME = re.compile(r"w[xeg]s|(whole)?(exome|genome).*")
PANEL_COLUMNS = {"mutation": ("mutations",), "cnv": ("gistic", "cna")}
SAMPLE_FIELDS = ["sampleid", "patientid", "sampletype", "sampleclass"]
MOST_META_BYTES = 2**22


@dataclass
class StudyFile:
    path: Path
    meta: dict[str, str] = field(default_factory=dict)
    choice: str = ""  # why this file, where there were others


def read_meta(path: Path) -> dict[str, str]:
    """A meta file, case list or gene panel: lines of key: value."""
    with naming(path), open_lines(path, None) as lines:
        pairs = (line.partition(":") for line in lines)
        return {key.strip("\ufeff \t").lower(): value.strip() for key, _, value in pairs}


def _metas(folder: Path, pattern: str) -> list[tuple[Path, dict[str, str]]]:
    files = (file for file in sorted(folder.glob(pattern)) if file.is_file() and not file.name.startswith("."))
    return [(file, read_meta(file)) for file in files if file.stat().st_size < MOST_META_BYTES]


def choose_files(folder: Path, given: dict[str, Path | None]) -> dict[str, StudyFile]:
    """Of each role's files: raw values before z-scores, then the most samples, then RNA-seq, then the largest."""
    metas = {
        folder / meta["data_filename"]: meta for _, meta in _metas(folder, "*meta*.txt") if "data_filename" in meta
    }
    candidates: dict[str, list[tuple[int, Path]]] = {}
    for path in sorted({*metas, *folder.glob("[dD]ata_*")}):
        if path.is_file() and not re.search(r"normals?[_.]", path.name, re.IGNORECASE):
            for rank, (role, described, named) in enumerate(ROLES):
                pattern, text = (
                    (described, _description(metas[path])) if path in metas else (f"data_({named})", path.name)
                )
                if re.match(pattern, text, re.IGNORECASE):
                    candidates.setdefault(role, []).append((rank, path))
                    break
    chosen = {}
    for role, found in candidates.items():
        if role not in given:
            best = [path for rank, path in found if rank == min(found)[0]]
            path = max(best, key=_merit) if len(best) > 1 else best[0]
            others = [other.name for _, other in found if other != path]
            note = f"chosen over {listing(others, 10)} (see `files`)" if others else ""
            chosen[role] = StudyFile(path, metas.get(path, {}), note)
    return chosen | {role: StudyFile(path, metas.get(path, {})) for role, path in given.items() if path}


def _description(meta: dict[str, str]) -> str:
    keys = ("genetic_alteration_type", "datatype", "generic_assay_type", "stable_id", "data_filename")
    return " ".join(meta.get(key, "") for key in keys)


def _merit(path: Path) -> tuple[int, bool, int]:
    try:
        with naming(path), open_lines(path, None) as lines:
            header = find_layout(lines).header
    except InputError:  # such as a placeholder for a file that was not downloaded
        return 0, False, 0
    samples = sum(plain_name(name) not in ("hugosymbol", "entrezgeneid") for name in header)
    return samples, "seq" in path.name.lower(), path.stat().st_size


def with_profiled_samples(folder: Path, omic: str, table: Table, files: dict[str, StudyFile]) -> Table:
    """Add the samples in which no mutation was found, and mark as missing the genes that a sample's panel lacks."""
    meta = files[omic].meta
    panels = pd.Series(dtype=object)
    if "panels" in files:
        matrix = read_text_columns(files["panels"].path)
        columns = matrix.filter([plain_name(meta.get("stable_id", "-")), *PANEL_COLUMNS.get(omic, ())])
        if columns.shape[1]:
            panels = columns.iloc[:, 0].set_axis(matrix.iloc[:, 0])
            panels = panels[~panels.str.lower().isin(MISSING)]
    if omic == "mutation":
        table = _with_unmutated(table, [*_sequenced(folder), *panels.index])
    by_sample = {sample_key(sample): panel for sample, panel in panels.items()}
    own = pd.Index([by_sample.get(sample_key(sample), meta.get("gene_panel", "WXS")) for sample in table.sample_names])
    targeted = [panel for panel in own.unique() if not WHOLE_EXOME.fullmatch(plain_name(panel))]
    if not targeted or table.features is None:
        return table
    defined = {
        panel.get("stable_id"): panel["gene_list"].split()
        for _, panel in _metas(folder, "**/*panel*.txt") + _metas(folder, "*panel*/*.txt")
        if "gene_list" in panel
    }
    values = dense(table.values).copy()
    for panel in targeted:
        rows = own == panel
        if panel in defined:
            values[np.ix_(rows, ~table.features.isin(defined[panel]))] = np.nan
        elif not rows.all():
            # Studies are published without their panels' genes, but a gene altered in one sample is on its panel.
            values[np.ix_(rows, ~np.nan_to_num(values[rows]).any(axis=0))] = np.nan
    table = replace(table, values=values).noting("genes off a sample's panel are missing")
    inferred = [panel for panel in targeted if panel not in defined]
    return table.noting(f"the genes of {listing(inferred)} are taken from the alterations found") if inferred else table


def _sequenced(folder: Path) -> list[str]:
    return [
        sample
        for path, cases in _metas(folder, "case_lists/*")
        if path.stem.endswith("sequenced")
        or cases.get("stable_id", "").endswith("_sequenced")
        or cases.get("case_list_category") == "all_cases_with_mutation_data"
        for sample in cases.get("case_list_ids", "").split()
    ]


def _with_unmutated(table: Table, sequenced: Iterable[str]) -> Table:
    mutated = set(map(sample_key, table.sample_names))
    others = pd.Index(sorted({sample for sample in sequenced if sample_key(sample) not in mutated}), dtype=object)
    unmutated = sparse.csr_array((len(others), table.values.shape[1]), dtype=np.float32)
    values = sparse.vstack([sparse.csr_array(table.values), unmutated], "csr")
    return replace(table, values=values, samples=table.sample_names.append(others))


def one_sample_each(tables: dict[str, Table], samples: StudyFile | None) -> tuple[dict[str, Table], dict[str, str]]:
    """Every omic has the same sample of a patient, or lacks the patient. Also returns the patient by `sample_key`."""
    sheet = read_text_columns(samples.path) if samples else pd.DataFrame()
    if not {"sampleid", "patientid"} <= set(sheet.columns):
        sheet = pd.DataFrame(columns=SAMPLE_FIELDS)
    sheet = sheet.set_axis(sheet["sampleid"].map(sample_key))
    sheet = sheet[~sheet.index.duplicated()].reindex(columns=SAMPLE_FIELDS, fill_value="")
    assays = pd.DataFrame(
        [(omic, sample) for omic, table in tables.items() for sample in table.sample_names], columns=["omic", "sample"]
    )
    assayed = sheet["patientid"][sheet.index.isin(assays["sample"].map(sample_key))]
    unassayed = sheet["sampleid"][~sheet["patientid"].isin(assayed)]  # whose clinical data need one sample too
    assays = pd.concat([assays, unassayed.to_frame("sample").assign(omic="")], ignore_index=True)
    keys = assays["sample"].map(sample_key)
    patients, types = sheet["patientid"].to_dict(), (sheet["sampletype"] + " " + sheet["sampleclass"]).to_dict()
    assays["patient"] = [patients.get(key, patient_key(key)) for key in keys]
    assays["type"] = [types.get(key, "") for key in keys]
    reasons = passed_over(assays, same_type_serves=False)
    chosen = {}
    for omic, table in tables.items():
        own = assays["omic"] == omic
        kept = table.without("sample", reasons[own].to_numpy())
        chosen[omic] = named_by_patient(kept, assays["patient"][own & (reasons == "")])
    return chosen, dict(zip(keys[reasons == ""], assays["patient"][reasons == ""], strict=True))
