"""A download from the Genomic Data Commons: one file for each sample, and the sample sheet that says whose it is."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from omicsub.cohort.containers import Table
from omicsub.errors import InputError, listing
from omicsub.io.formats import maf, seg
from omicsub.io.text.layout import find_layout
from omicsub.io.text.records import Records, read_records, read_text_columns
from omicsub.io.text.source import naming, open_lines
from omicsub.io.tumour_samples import NOT_TUMOUR, named_by_patient, passed_over
from omicsub.limits import check_memory
from omicsub.progress import track
from omicsub.spelling import plain_name

OMICS = {
    "geneexpressionquantification": "mrna",
    "mirnaexpressionquantification": "mirna",
    "methylationbetavalue": "methylation",
    "genelevelcopynumber": "cnv",
    "maskedcopynumbersegment": "cnv",
    "proteinexpressionquantification": "protein",
    "maskedsomaticmutation": "mutation",
}
# The columns of a sample's file that name its features and hold its values. Methylation files have no header.
COLUMNS = {
    "mrna": ("gene_id", "unstranded"),
    "mirna": ("miRNA_ID", "read_count"),
    "methylation": ("probe", "beta"),
    "cnv": ("gene_id", "copy_number"),
    "protein": ("peptide_target", "protein_expression"),
}
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
SHEET_COLUMNS = ("fileid", "filename", "datatype", "caseid", "sampleid")


def sample_sheets(path: Path) -> list[Path]:
    """Those in a folder, or the file itself if it is one."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if plain_name(file.name).startswith(("gdcsamplesheet", "samplesheet"))]


def list_files(path: Path) -> pd.DataFrame:
    """A row for each file of the omics that were downloaded: its omic, path, sample, patient and sample type."""
    sheets = sample_sheets(path)
    sheet = pd.concat(map(_read_sheet, sheets), ignore_index=True).drop_duplicates("fileid")
    on_disk = [file for file in sheets[0].parent.rglob("*") if file.is_file()]
    by_name = {file.name.removesuffix(".gz"): file for file in on_disk}
    by_id = {(file.parent.name, file.name.removesuffix(".gz")): file for file in on_disk}
    names = sheet["filename"].str.removesuffix(".gz")
    sheet["path"] = [
        by_id.get((file_id, name)) or (None if repeated else by_name.get(name))
        for file_id, name, repeated in zip(sheet["fileid"], names, names.duplicated(keep=False), strict=True)
    ]
    sheet = sheet[sheet["omic"].notna() & sheet["path"].notna().groupby(sheet["omic"].fillna("")).transform("any")]
    if sheet.empty:
        raise InputError(
            f"{str(sheets[0])!r} lists no file of gene or miRNA counts, methylation, gene-level copy number, protein "
            "or mutations that is in its folder: unpack the download beside it."
        )
    if len(absent := sheet["filename"][sheet["path"].isna()]):
        raise InputError(
            f"{len(absent)} files that {str(sheets[0])!r} lists are not in its folder ({listing(absent, 2)}): download "
            "them, or delete their rows."
        )
    return _one_workflow(sheet).sort_values(["sample", "fileid"])


def _one_workflow(sheet: pd.DataFrame) -> pd.DataFrame:
    """Copy number comes by gene and by segment, each from several callers, whose names follow the file's UUID."""
    is_segments = sheet["datatype"].map(plain_name) == "maskedcopynumbersegment"
    by_gene = (sheet["omic"] == "cnv") & ~is_segments
    if not by_gene.any():
        return sheet.assign(is_segments=is_segments)
    workflows = sheet["filename"].map(lambda name: _UUID.split(name)[-1] if _UUID.search(name) else "")
    commonest = workflows[by_gene].mode()[0]
    return sheet[(sheet["omic"] != "cnv") | (by_gene & (workflows == commonest))].assign(is_segments=False)


def _read_sheet(path: Path) -> pd.DataFrame:
    sheet = read_text_columns(path)
    types = sheet.filter(["sampletype", "tissuetype", "tumordescriptor"])
    if not set(SHEET_COLUMNS) <= set(sheet.columns):
        raise InputError(f"{str(path)!r} must have the columns File ID, File Name, Data Type, Case ID and Sample ID.")

    def tumour(samples: str, *descriptions: str) -> tuple[str, str]:
        """A file of variants or copy number lists the tumour and its matched normal, in either order."""
        names = [name.strip() for name in samples.split(",")]
        parts = [text.split(",") if text.count(",") == len(names) - 1 else [text] * len(names) for text in descriptions]
        pairs = [(name, " ".join(part[at] for part in parts)) for at, name in enumerate(names)]
        return min(pairs, key=lambda pair: (bool(NOT_TUMOUR.search(pair[1])), pair[0]))

    sheet[["sample", "type"]] = [tumour(*row) for row in sheet[["sampleid"]].join(types).to_numpy()]
    patients = sheet["caseid"].str.split(",").str[0].str.strip()
    return sheet.assign(patient=patients, omic=sheet["datatype"].map(plain_name).map(OMICS))


def read_download(files: pd.DataFrame, omics: Collection[str]) -> dict[str, Table]:
    files = files[files["omic"].isin(omics)]
    reasons = passed_over(files, same_type_serves=True)
    tables = {}
    for omic in omics:
        own = files["omic"] == omic
        if (kept := files[own & (reasons == "")]).empty:
            raise InputError(
                f"The download has no {omic} file of a patient's chosen tumour, going by its sample sheet."
            )
        if omic == "mutation":
            table = _mutations(kept)
        else:
            table = _segments(kept) if kept["is_segments"].any() else _matrix(kept, omic)
        left_out = [("sample", files["sample"][row], reasons[row]) for row in files.index[own & (reasons != "")]]
        source = f"{len(kept)} GDC files such as {kept['filename'].iloc[0]}; {table.source}"
        table = replace(table, left_out=left_out + table.left_out, source=source)
        patients = kept.drop_duplicates("sample").set_index("sample")["patient"]
        tables[omic] = named_by_patient(table, patients[table.sample_names])
    return tables


def _mutations(files: pd.DataFrame) -> Table:
    hits = [pd.DataFrame(columns=["sample", "gene"])]
    for path, sample in track(files[["path", "sample"]].to_numpy(), "Reading mutation files"):
        with naming(path), open_lines(path, None) as text:
            lines = [line for line in text if line.strip() and not line.startswith("#")]
        if len(lines) > 1:  # a sample without variants has only the header
            with naming(path), open_lines(path, None) as text:
                if not (fields := maf.fields((layout := find_layout(text)).header)):
                    raise InputError("it is not a MAF.")
                hits.append(maf.non_silent(read_records(layout, fields)).assign(sample=sample))
    return maf.mutation_table(pd.concat(hits), files["sample"].tolist()).noting("non-silent variants")


def _segments(files: pd.DataFrame) -> Table:
    parts = []
    for path, sample in track(files[["path", "sample"]].to_numpy(), "Reading segment files"):
        with naming(path), open_lines(path, None) as text:
            if not (fields := seg.fields((layout := find_layout(text)).header)):
                raise InputError("it is not a table of segments.")
            records = read_records(layout, fields)
        parts.append(records.cells.assign(sample=sample))
    return seg.to_table(Records(pd.concat(parts, ignore_index=True), records.names))


def _matrix(files: pd.DataFrame, omic: str) -> Table:
    """The files of one omic nearly always list the same features, so that each list is held only once."""
    lists: list[pa.ChunkedArray] = []
    samples: list[tuple[int, np.ndarray]] = []
    for path in track(files["path"], f"Reading {omic} files"):
        names, numbers = _read_sample(path, omic)
        if not samples:
            check_memory(f"Omic {omic!r}", 8 * len(files) * len(names))
        if (known := next((at for at, other in enumerate(lists) if other.equals(names)), len(lists))) == len(lists):
            lists.append(names)
        samples.append((known, numbers))
    axes = [pd.Index(names.to_pylist()) for names in lists]
    features = axes[0].append(axes[1:]).unique()
    places = [features.get_indexer(axis) for axis in axes]
    values = np.full((len(samples), len(features)), np.nan, np.float32)
    for row, (known, numbers) in enumerate(samples):
        values[row, places[known]] = numbers
    return Table(values, pd.Index(files["sample"].to_numpy()), features, source=COLUMNS[omic][1])


def _read_sample(path: Path, omic: str) -> tuple[pa.ChunkedArray, np.ndarray]:
    name, value = COLUMNS[omic]
    with naming(path):
        with pa.input_stream(path) as stream:
            comments = stream.read(1) == b"#"
        try:
            table = csv.read_csv(
                path,
                csv.ReadOptions(skip_rows=int(comments), column_names=[name, value] if omic == "methylation" else None),
                csv.ParseOptions(delimiter="\t"),
                csv.ConvertOptions(
                    include_columns=[name, value], column_types={name: pa.string(), value: pa.float32()}
                ),
            )
        except pa.ArrowKeyError:
            raise InputError(f"it lacks the GDC's columns {name!r} and {value!r}.") from None
    return table[name], table[value].to_numpy()
