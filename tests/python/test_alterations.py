import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import omicsub
from omicsub import InputError, OmicsubWarning, figures
from omicsub.integration.prepare import prepare
from omicsub.io.inputs import as_tables

LABELS = pd.Series(np.repeat(["a", "b", "c"], 10), [f"TCGA-AB-{number:04}" for number in range(30)])


@pytest.fixture(scope="module")
def maf():
    """Subtype a has TP53, nearly everyone has TTN, and the last patient has only a silent variant."""
    tumours = LABELS.index + "-01A"
    rows = [(sample, "TP53", "Nonsense_Mutation") for sample in tumours[:9]]
    rows += [(sample, "TTN", "Missense_Mutation") for sample in tumours[:-1]]
    rows += [(tumours[0], "TP53", "Frame_Shift_Del"), (tumours[1], "KRAS", "In_Frame_Del")]
    rows += [(tumours[-1], "TTN", "Silent"), (LABELS.index[2] + "-06A", "TP53", "Splice_Site")]
    return pd.DataFrame(rows, columns=["Tumor_Sample_Barcode", "Hugo_Symbol", "Variant_Classification"])


@pytest.fixture(scope="module")
def seg():
    """Of 10 Mb, subtype a has gained 2.3 on chromosome 8, and b has lost 4 on chromosome 17."""
    rows = []
    for sample, subtype in LABELS.items():
        rows += [(sample, "8", 1, 2_300_000, 0.7 * (subtype == "a")), (sample, "8", 2_300_001, 6_000_000, 0.1)]
        rows += [(sample, "17", 1, 4_000_000, -0.6 * (subtype == "b")), (sample, "X", 1, 9_000_000, -1)]
    return pd.DataFrame(rows, columns=["ID", "chrom", "loc.start", "loc.end", "seg.mean"])


def test_burden_counts_variants_and_bases_and_is_tested_as_in_scipy(maf, seg, write):
    burden = omicsub.burden_table(LABELS, write(maf.to_csv(sep="\t", index=False), "a.maf"), seg)
    values = {measure: own["value"].to_numpy() for measure, own in burden.groupby("measure")}
    assert values["mutation_burden"].tolist() == [3, 3, *[2] * 7, *[1] * 20, 0]
    np.testing.assert_allclose(values["fraction_altered"], np.repeat([0.23, 0.4, 0], 10))
    np.testing.assert_allclose(values["fraction_lost"], np.repeat([0, 0.4, 0], 10))
    first, counts = omicsub.subtype_burden(LABELS, maf, seg).iloc[0], values["mutation_burden"]
    assert first[["unit", "subtype", "n", "median"]].tolist() == ["non-silent variants", "a", 10, 2]
    assert first["p_value"] == pytest.approx(stats.kruskal(*counts.reshape(3, 10)).pvalue)
    assert first["p_rest"] == pytest.approx(stats.mannwhitneyu(counts[:10], counts[10:]).pvalue)
    assert len(figures.plot_burden(burden).axes) == 4


def test_a_studys_variants_follow_its_samples_to_their_patients(write):
    variants = "".join(f"TP53\tMissense_Mutation\tS{number}\n" for number in (1, 1, 2, 3, 3, 3))
    write(f"Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n{variants}", "study/data_mutations.txt")
    study = write("SAMPLE_ID\tPATIENT_ID\nS1\tP3\nS2\tP2\nS3\tP1\n", "study/data_clinical_sample.txt").parent
    burden = omicsub.burden_table({"P1": 1, "P2": 1, "P3": 2}, as_tables(study)["mutation"])
    assert burden.set_index("sample")["value"].to_dict() == {"P1": 3, "P2": 1, "P3": 2}


def test_a_patient_who_was_not_sequenced_has_no_burden(maf):
    with pytest.warns(OmicsubWarning, match="Left out 1 patients with no row in `mutations`"):
        assert omicsub.subtype_burden(LABELS, maf[maf["Variant_Classification"] != "Silent"])["n"].sum() == 29


def test_gains_and_losses_are_counted_along_the_genome(seg):
    table = omicsub.copy_number_table(LABELS, seg)
    assert table.drop_duplicates("position")["chromosome"].tolist() == [8] * 6 + [17] * 4
    found = table[table["frequency"] > 0]
    assert found.groupby(["subtype", "direction"])["position"].agg(list).to_dict() == {
        ("a", "gain"): [1, 2, 3],
        ("b", "loss"): [7, 8, 9, 10],
    }
    np.testing.assert_allclose(found["p_value"], stats.fisher_exact([[10, 0], [0, 20]]).pvalue)
    assert figures.plot_copy_number(table).axes[1].patches[-1].get_data().values.tolist() == [0] * 6 + [-1] * 4


@pytest.mark.parametrize("written", [lambda calls: calls, lambda calls: calls + 2, lambda calls: calls * 0.37 + 0.01])
def test_genes_are_placed_by_cytoband(written):
    genes = ["ERBB2_cnv", "TP53_cnv", "MYC_cnv", "PVT1_cnv", "MTOR_cnv", "NRAS_cnv", "AR_cnv"]
    calls = pd.DataFrame(0, LABELS.index, genes)
    calls.loc[LABELS == "a", ["MYC_cnv", "PVT1_cnv"]], calls.loc[LABELS == "b", "TP53_cnv"] = 2, -1
    table = omicsub.copy_number_table(LABELS, written(calls))
    assert table["region"].unique().tolist() == ["1p36.22", "1p13.2", "8q24.21", "17p13.1", "17q12"]
    found = table[table["frequency"] > 0][["subtype", "direction", "region"]]
    assert found.to_numpy().tolist() == [["a", "gain", "8q24.21"], ["b", "loss", "17p13.1"]]
    assert omicsub.subtype_burden(LABELS, segments=written(calls))["median"][:3].tolist() == [2 / 6, 1 / 6, 0]


def test_what_is_not_copy_number_or_mutations_is_refused(maf, seg):
    values = pd.DataFrame(np.random.default_rng(0).uniform(1, 3, (30, 2)), LABELS.index, ["MYC", "TP53"])
    for options, message in [
        ({}, "Give `mutations`, `segments` or both"),
        ({"segments": values}, "Can't tell gains from losses"),
        ({"segments": maf}, "Can't tell gains from losses"),
        ({"segments": values.add_prefix("probe") - 2}, "Can't place the features"),
        ({"mutations": seg}, "holds segments"),
        ({"segments": seg, "threshold": 0}, "`threshold` must be"),
    ]:
        with pytest.raises(InputError, match=message):
            omicsub.subtype_burden(LABELS, **options)


def test_the_oncoprint_has_classes_and_starts_with_the_genes_that_differ(maf):
    table = omicsub.oncoprint_table(LABELS, maf)
    assert table["gene"].cat.categories.tolist() == ["TP53", "TTN"]
    tp53 = table[table["gene"] == "TP53"]
    assert tp53["alteration"].tolist() == ["Multi-hit", *["Nonsense"] * 8, *["Wild type"] * 21]
    assert tp53.iloc[0][["tested_subtype", "frequency"]].tolist() == ["a", 0.3]
    assert tp53["p_value"].iloc[0] == pytest.approx(stats.fisher_exact([[9, 1], [0, 20]]).pvalue)
    key = [text.get_text().strip() for text in figures.plot_oncoprint(table).axes[0].get_legend().get_texts()]
    assert key == ["a", "b", "c", "Missense", "Nonsense", "Multi-hit"]
    assert "In-frame" in set(omicsub.oncoprint_table(LABELS, maf, "KRAS")["alteration"])
    with pytest.raises(InputError, match="mutated in more than one patient"):
        omicsub.oncoprint_table(LABELS, pd.DataFrame(np.eye(30), LABELS.index).add_prefix("G"))


def test_a_maf_stays_sparse_on_its_way_into_a_fit(maf):
    (omic,) = prepare({"mutation": maf}).standardised().cohort.omics
    assert sparse.issparse(omic.values.calls)
