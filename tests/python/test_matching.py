import pandas as pd
import pytest

from omicsub import InputError
from omicsub.datasets.matching import match_features
from omicsub.io.feature_map import as_feature_map
from omicsub.io.inputs import as_tables

SPELLINGS = [
    ["ESR1", "ERBB2", "HLA-A"],
    ["esr1", "Her2", "HLA.A"],
    [2099, 2064, 3105],
    ["X2099", "X2064", "X3105"],
    ["ENSG00000091831.24", "ENSG00000141736.1", "ENSG00000206503"],
    ["ESR1|2099", "ERBB2|2064", "HLA-A|3105"],
    ["ESR1_2099", "ERBB2 (2064)", "HLA-A_3105"],
    ["ESR1_rnaseq", "gex_ERBB2.2064", "ENSG00000206503.13|HLA-A"],
]


@pytest.mark.parametrize("names", SPELLINGS)
def test_every_spelling_of_a_gene_meets_every_other(names):
    for reference in SPELLINGS:
        assert match_features(names, ["other", *reference[::-1]]).tolist() == [3, 2, 1]


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("TP53_amp", ["TP53_mut"]),
        ("TP53_cnv", ["TP53_mut"]),
        ("TP53", ["TP53_mut", "TP53_amp"]),
        ("AKT1", ["AKT1_pS473"]),
        ("AKT1_pT308", ["AKT1_pS473", "AKT1"]),
        ("ABCB4_E429_F", ["ABCB4_P51_F"]),
        ("hsa-miR-21-3p", ["hsa-miR-21-5p", "hsa-mir-21"]),
        ("hsa-miR-154*", ["hsa-miR-154"]),
        ("hsa-mir-1-1", ["hsa-mir-11", "hsa-mir-1-2"]),
        ("HSA-MIR-21", ["hsa-miR-21", "hsa-mir-21"]),
        ("ESR1 /// TP53", ["ESR1"]),
    ],
)
def test_distinct_features_are_never_merged(name, reference):
    assert match_features([name], reference).tolist() == [-1]


def test_exact_names_come_first_and_row_numbers_are_no_genes():
    assert match_features(["HER2", "ERBB2"], ["ERBB2"]).tolist() == [-1, 0]
    assert match_features(["ERBB2", "HER2"], ["HER2", "ERBB2"]).tolist() == [1, 0]
    assert match_features(["ENSMUSG00000029580.7"], ["ENSMUSG00000029580.2"]).tolist() == [0]
    assert (match_features(range(1, 50), ["A1BG", "A2M"]) == -1).all()
    assert (match_features([f"gene_{number}" for number in range(50)], ["A1BG", "A2M"]) == -1).all()


def test_a_feature_map_in_any_form_sends_probes_to_genes(write):
    probes = ["1_at", "2_at", "3_at", "4_at", "TP53"]
    tables = as_tables(pd.DataFrame([[1.0] * 5], ["patient"], probes))
    pairs = {"1_at": 2099, "2_at": 2099, "3_at": 2064, "4_at": None}
    frame = pd.DataFrame({"probe": list(pairs), "gene": list(pairs.values())})
    rows = "1_at\tESR1\n2_at\tESR1\n3_at\tHER2\n4_at\tESR1\n4_at\tERBB2\n"
    files = [write(rows, "bare.tsv"), write("probe\tgene\n" + rows, "headed.tsv")]
    for given in (pairs, pd.Series(pairs), frame, frame.iloc[:, ::-1], frame.set_index("probe"), *files):
        found = match_features(probes, ["TP53", "ESR1", "ERBB2"], as_feature_map(given, tables))
        assert found.tolist() == [1, 1, 2, -1, 0]
    with pytest.raises(InputError, match="none of the features"):
        as_feature_map({"a": "b"}, tables)
    with pytest.raises(InputError, match="two columns"):
        as_feature_map(frame.assign(more=1), tables)
