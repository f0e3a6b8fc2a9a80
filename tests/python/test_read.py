import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omicsub import NEMO, InputError, OmicsubWarning, read_omic, read_study
from omicsub.io.text import layout, matrix

CLEAN = "gene,007,1e5,NA\nTP53,1.5,-2.25,3\nµ-opioid,4,,6000.5\nEGFR,7,8,9\n"
EXPECTED = pd.DataFrame(
    [[1.5, 4, 7], [-2.25, np.nan, 8], [3, 6000.5, 9]], ["007", "1e5", "NA"], ["TP53", "µ-opioid", "EGFR"], np.float32
).rename_axis("sample")
ROWS = CLEAN.splitlines()
SPELLINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned by spaces": CLEAN.replace(",,", ",NA,").replace(",", "   "),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": "".join('"' + row.replace(",", '","').replace(".", ",") + '"\n' for row in ROWS),
    "thousands": CLEAN.replace("6000.5", '"6,000.5"'),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title, comments and empty rows": "Expression, by patient\n# made today\n\n"
    + CLEAN.replace("EGFR", ",,,\n# note\nEGFR"),
    "padded title": "Expression,,,\n,,,\n" + CLEAN,
    "commented header": "#" + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces and other missing values": CLEAN.replace(",,", ", [Not Available],").replace(",", ", "),
    "row numbers": "".join(f"{number or ''},{row}\n" for number, row in enumerate(ROWS)),
    "row numbers with a point": "".join(f"{f'{n - 1}.0' if n else ''},{row}\n" for n, row in enumerate(ROWS)),
    "row numbers last": "".join(f"{row},{number or ''}\n" for number, row in enumerate(ROWS)),
    "dashes for units": CLEAN.replace("TP53", "-,-,-,-\nTP53"),
    "row numbers and dashes": f",{ROWS[0]}\n-,,-,-,-\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS[1:])),
    "row numbers and units": f",{ROWS[0]}\n,,tpm,tpm,tpm\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS[1:])),
    "names last": "".join("{2},{0}\n".format(*row.partition(",")) for row in ROWS),
    "totals": CLEAN + "Total,12.5,5.75,6012.5\n",
    "cBioPortal": "Hugo_Symbol\tEntrez_Gene_Id\t007\t1e5\tNA\n"
    + "".join(r.replace(",", ",71,", 1).replace(",", "\t") + "\n" for r in ROWS[1:]),
    "GCT 1.2": "#1.2\n3\t3\n" + "".join(row.replace(",", ",a b,", 1).replace(",", "\t") + "\n" for row in ROWS),
    "GCT 1.3": "#1.3\n3\t3\t1\t1\n"
    + "".join(r.replace(",", ",5,", 1).replace(",", "\t") + "\n" for r in [ROWS[0], "age,50,60,70", *ROWS[1:]]),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_table(spelling, write):
    pd.testing.assert_frame_equal(read_omic(write(SPELLINGS[spelling])), EXPECTED)


def test_excel_and_parquet(tmp_path):
    table = EXPECTED.T.rename_axis(index="gene", columns=None)
    table.to_excel(tmp_path / "a.xlsx", startrow=2, startcol=1)
    table.to_parquet(tmp_path / "a.parquet")
    EXPECTED.reset_index().to_parquet(tmp_path / "b.parquet")
    for name in ("a.xlsx", "a.parquet", "b.parquet"):
        pd.testing.assert_frame_equal(read_omic(tmp_path / name), EXPECTED)
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        (table * 2).to_excel(book, sheet_name="old")
        table.to_excel(book, sheet_name="new")
    with pytest.raises(InputError, match="set `sheet` to one of its worksheets, 'old', 'new'"):
        read_omic(tmp_path / "two.xlsx")
    pd.testing.assert_frame_equal(read_omic(tmp_path / "two.xlsx", sheet="new"), EXPECTED)


def test_rs_short_header_with_patients_in_rows(write):
    found = read_omic(write('"a b" "c"\n"TCGA-C5-A0TN" 1 2\n"TCGA-C5-A1BJ" 3 NA\n'))
    assert found.fillna(0).to_dict("index") == {"TCGA-C5-A0TN": {"a b": 1, "c": 2}, "TCGA-C5-A1BJ": {"a b": 3, "c": 0}}


def test_a_filtered_tables_row_numbers_are_not_its_patients(write):
    found = read_omic(write(",sample,TP53,EGFR\n3,a,1.5,2\n7,b,3,4\n12,c,5,6\n"))
    assert found["TP53"].to_dict() == {"a": 1.5, "b": 3, "c": 5}
    entrez = read_omic(write(",symbol,a,b\n7157,TP53,1.5,2\n1956,EGFR,3,4\n"), patients_in="columns")
    assert entrez.columns.tolist() == ["7157", "1956"]


def test_firehoses_two_header_lines(write):
    top = "Hybridization REF" + "\tTCGA-AF-0001-01A" * 3 + "\tTCGA-AF-0002-01A" * 3
    measures = "miRNA_ID" + "\tread_count\treads_per_million_miRNA_mapped\tcross-mapped" * 2
    found = read_omic(
        write(f"{top}\n{measures}\nhsa-let-7a\t30\t2.5\tN\t60\t3.5\tY\nhsa-let-7b\t1\t0.5\tN\t2\t1.5\tN\n")
    )
    assert found.to_dict("list") == {"hsa-let-7a": [2.5, 3.5], "hsa-let-7b": [0.5, 1.5]}
    assert found.index.tolist() == ["TCGA-AF-0001-01A", "TCGA-AF-0002-01A"]


def test_xenas_corner_does_not_mislead(write):
    found = read_omic(write("sample\tTCGA-AF-0001-01\tTCGA-AF-0002-01\nx\t1\t2\ny\t3\t4\n"))
    assert found.loc["TCGA-AF-0002-01"].tolist() == [2, 4]


MAF = (
    "#version 2.4\nHugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n"
    "TP53\tMissense_Mutation\tS1\nTP53\tNonsense_Mutation\tS1\nKRAS\tSilent\tS2\nNF1\tsplice_site\tS3\nNF1\t3'UTR\tS1\n"
)


def test_a_maf_becomes_non_silent_mutations(write):
    found = read_omic(write(MAF))
    assert found.index.tolist() == ["S1", "S2", "S3"]
    assert found.to_dict("list") == {"NF1": [0, 0, 1], "TP53": [1, 0, 0]}


def test_a_cbioportal_folder(write, tmp_path):
    write(MAF, "study/data_mutations.txt")
    write("Hugo_Symbol\tS1\tS2\nTP53\t1\t2\n", "study/data_mrna_seq_v2_rsem.txt")
    write("Hugo_Symbol\tS1\tS2\nTP53\t-1\t1\n", "study/data_mrna_seq_v2_rsem_zscores_ref_all_samples.txt")
    write("case_list_ids: S1\tS2\tS3\tS4\n", "study/case_lists/cases_sequenced.txt")
    write(
        "#a\tb\nPATIENT_ID\tSAMPLE_ID\n" + "".join(f"P{n}\tS{n}\n" for n in range(1, 5)),
        "study/data_clinical_sample.txt",
    )
    write("#a\tb\tc\nPATIENT_ID\tOS_STATUS\tOS_MONTHS\nP1\t1:DECEASED\t12\n", "study/data_clinical_patient.txt")
    omics, clinical = read_study(tmp_path / "study")
    assert omics["mrna"]["TP53"].to_dict() == {"P1": 1, "P2": 2}
    assert omics["mutation"]["TP53"].to_dict() == {"P1": 1, "P2": 0, "P3": 0, "P4": 0}
    assert clinical.loc["P1", ["time", "event"]].tolist() == [365.25, 1]


def test_an_unclear_orientation_is_asked_for_or_settled_by_the_other_files(write, cohort, tmp_path):
    path = write(",a,b\nc,1,2\nd,3,4\n")
    with pytest.raises(InputError, match="set `patients_in`"):
        read_omic(path)
    assert read_omic(path, patients_in="columns").loc["b"].tolist() == [2, 4]
    omics = {
        n: x.rename(index=lambda s: s[4:], columns=lambda f: f[4:]).rename_axis(None) for n, x in cohort[0].items()
    }
    omics["omic1"].to_csv(tmp_path / "omic1")
    omics["omic2"].T.to_csv(tmp_path / "omic2")
    pd.testing.assert_frame_equal(
        NEMO(3).fit({n: tmp_path / n for n in omics}).assignments_, NEMO(3).fit(omics).assignments_
    )


def test_a_column_of_text_is_never_a_patient(write):
    with pytest.warns(OmicsubWarning, match="'remark' holds text"):
        found = read_omic(write("gene,a,remark,b\nx,1,fine,2\ny,3,odd,4\n"))
    assert found.index.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (ROWS[0], "a header but no rows"),
        (CLEAN[:-4], r"line 4 \('EGFR'\) has 3 cells where the header has 4"),
        (CLEAN.replace("-2.25", "1,2"), r"line 2 \('TP53'\) has 5 cells"),
        (CLEAN.replace("-2.25", "high"), "'high' in row 'TP53', column '1e5'"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        ("x,1.5,2.5\ny,3.5,4.5\n", "no header row"),
        ("a,b\n1.5,2.5\n3.5,4.5\n", "no column names its rows"),
        ("TP53,NF1\n5,6\n8,9\n", "no column names its rows"),
        ("##fileformat=VCFv4.2\n#CHROM\tPOS\n1\t5\n", "it is a VCF"),
        ("one\ntwo\n", "only one column"),
        ("gene;a;b\nx;1,234;5,678\n", "'1,234' could be thousands or a fraction: set `decimal`"),
        ("gene\ta\tb\nx\t1.234\t980\n", "'1.234' could be thousands"),
        (SPELLINGS["GCT 1.2"].rpartition("EGFR")[0], "promises 3 rows, but it has 2"),
        (bytes(range(256)) * 4, "Can't read"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_bad_files_are_named_with_the_cause(content, message, write):
    with pytest.raises(InputError, match=message) as refusal:
        read_omic(write(content, "bad.csv"))
    assert "bad.csv" in str(refusal.value)


def test_a_line_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(layout, "LONGEST_LINE", 2**20)
    with pytest.raises(InputError, match="line 1 is longer than the limit"):
        read_omic(write(gzip.compress(b"0" * 2**22)))


@settings(max_examples=60)
@given(
    st.integers(2, 9), st.integers(2, 9), st.sampled_from("\t,; "), st.booleans(), st.booleans(), st.integers(0, 999)
)
def test_what_pandas_writes_is_read_back(tmp_path, monkeypatch, patients, features, separator, in_rows, quoted, seed):
    monkeypatch.setattr(matrix, "CHUNK_CHARACTERS", 40)
    rng = np.random.default_rng(seed)
    values = rng.standard_normal((patients, features), np.float32) * 10.0 ** rng.integers(-6, 6)
    names = [f"patient {i}" for i in range(patients)], [f"gene{i}" for i in range(features)]
    table = pd.DataFrame(values, *names).mask(rng.random(values.shape) < 0.1).astype(np.float32)
    options = {"sep": separator, "decimal": "," if separator == ";" else ".", "na_rep": "NA", "quoting": int(quoted)}
    (table if in_rows else table.T).to_csv(tmp_path / "table", index_label="id", **options)
    pd.testing.assert_frame_equal(read_omic(tmp_path / "table"), table.rename_axis("sample"))
