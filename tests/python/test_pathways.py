import numpy as np
import pandas as pd
import pytest
from scipy import stats

import omicsub
from omicsub import InputError
from omicsub.datasets.genes import gene_table
from omicsub.evidence.features.gene_sets import gene_sets_or_hallmark

OESTROGEN = "HALLMARK_ESTROGEN_RESPONSE_EARLY"


@pytest.fixture(scope="module")
def breast():
    """Luminal tumours express the oestrogen response, whose genes they methylate less."""
    rng, hallmark = np.random.default_rng(0), gene_sets_or_hallmark(None)
    responsive = gene_table().index.intersection(hallmark[OESTROGEN])[:40]
    genes = responsive.union(gene_table().index.intersection(hallmark["HALLMARK_MYC_TARGETS_V1"]))
    labels = pd.Series(["luminal", "basal"] * 20).add_prefix("p")
    shift = np.outer(labels == "luminal", genes.isin(responsive))
    rna, methylation = (pd.DataFrame(rng.normal(sign * shift), labels.index, genes) for sign in (2, -2))
    return labels, rna, methylation


def test_scores_agree_with_gsva(reference):
    values = reference["omic_a"].T
    sets = {"first": values.columns[:8], "spread": values.columns[1::3]}
    scores = omicsub.pathway_scores(values[::-1], sets)
    assert scores.index.tolist() == values.index[::-1].tolist()
    untied = values.nunique(axis=1) == values.shape[1]  # GSVA orders tied genes by their rows
    np.testing.assert_allclose(scores[::-1][untied], reference["ssgsea"][untied], atol=1e-6)
    np.testing.assert_allclose(scores[::-1], reference["ssgsea"], atol=0.01)


def test_a_missing_gene_is_left_out_of_the_patients_ranking(breast):
    rna = breast[1]
    holed = rna.copy()
    holed.iloc[:20, :30] = np.nan
    with_holes, without = (omicsub.pathway_scores(own)[OESTROGEN][:20] for own in (holed, rna.iloc[:, 30:]))
    np.testing.assert_allclose(with_holes / with_holes.iloc[0], without / without.iloc[0])


def test_gsea_agrees_with_the_running_sum_and_with_plain_permutations(reference):
    values, labels, rng = reference["omic_a"].T, reference["patients"]["planted"], np.random.default_rng(0)
    sets = {"first": values.columns[:8], "last": values.columns[-12:]}

    def running_sum(t, inside):
        return np.cumsum(np.where(inside, t.abs() / t.abs()[inside].sum(), -1 / (~inside).sum()))

    table = omicsub.pathway_gsea(labels, values, sets)
    assert len(table) == 6
    for row in table.itertuples():
        t = stats.ttest_ind(values[labels == row.subtype], values[labels != row.subtype]).statistic
        t = pd.Series(t, values.columns).sort_values(ascending=False)
        inside = t.index.isin(sets[row.pathway])
        peak = np.abs(walk := running_sum(t, inside)).argmax()
        assert row.es == pytest.approx(walk[peak], abs=1e-5)
        edge = t.index[: peak + 1] if row.es > 0 else t.index[peak:][::-1]
        assert row.leading_edge.split(", ") == [gene for gene in edge if gene in sets[row.pathway]]
        null = np.array([max(running_sum(t, rng.permutation(inside)), key=abs) for _ in range(400)])
        null = np.abs(null[np.sign(null) == np.sign(row.es)])
        assert row.nes == pytest.approx(row.es / null.mean(), rel=0.1)
        assert row.p_value == pytest.approx(np.mean(null >= abs(row.es)), abs=0.12)
    pd.testing.assert_frame_equal(omicsub.pathway_gsea(labels, values.iloc[::-1, ::-1], sets), table)


@pytest.mark.parametrize("spelling", ["{0}_{1}", "{0}|{1}", "{1}"])
def test_pathways_come_from_expression_however_its_genes_are_named(breast, spelling):
    labels, rna, methylation = breast
    rna = rna.rename(columns=lambda gene: spelling.format(gene, gene_table()["entrez"][gene]))
    omics = {"methylation": methylation, "mrna": rna}
    best = omicsub.pathway_enrichment(labels, omics).query("subtype == 'luminal'").iloc[0]
    assert best[["omic", "pathway", "direction"]].tolist() == ["mrna", OESTROGEN, "up"]
    gsea = omicsub.pathway_gsea(labels, omics).set_index(["subtype", "pathway"])
    assert gsea["nes"]["luminal", OESTROGEN] > 1.5
    assert gsea["p_adjusted"]["luminal", OESTROGEN] < 1e-6


def test_no_other_omic_stands_in_for_expression(breast):
    labels, rna, methylation = breast
    probes = rna.set_axis([f"{number}_at" for number in range(200_000, 200_000 + rna.shape[1])], axis=1)
    for omics, message in [
        ({"mrna": probes, "methylation": methylation, "protein": rna}, "genes in 'mrna': it has '200000_at'"),
        ({"methylation": methylation}, "Pathways need gene expression or protein"),
        ({"a": rna, "b": methylation}, "Can't tell which of 'a', 'b' is expression"),
        ({"mrna": rna.set_axis(range(rna.shape[1]), axis=1)}, "have no names"),
    ]:
        with pytest.raises(InputError, match=message):
            omicsub.pathway_enrichment(labels, omics)
    named = omicsub.pathway_enrichment(labels, {"mrna": probes, "methylation": methylation}, omic="methylation")
    assert set(named["omic"]) == {"methylation"}


def test_the_report_opens_with_each_subtypes_pathways_and_drivers(breast, tmp_path):
    labels, rna, _ = breast
    mutation = pd.DataFrame({"TP53": labels == "basal", "TTN": np.arange(40) < 4}).astype(float)
    page = omicsub.subtype_report(labels, {"mrna": rna, "mutation": mutation}, path=tmp_path / "r.html").read_text()
    assert "raised ESTROGEN RESPONSE EARLY" in page
    assert "TP53 altered in 100% (others 0%)" in page
    assert pd.read_csv(tmp_path / "r_files" / "oncoprint.csv")["gene"].unique().tolist() == ["TP53", "TTN"]
