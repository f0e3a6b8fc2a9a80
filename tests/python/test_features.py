import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.neighbors import KNeighborsClassifier

import omicsub
from omicsub import InputError, OmicsubWarning, find_biomarkers
from omicsub.evidence.features.biomarkers import split_high
from omicsub.evidence.features.ranks import sorted_ranks

QUICK = ExtraTreesClassifier(20)


@pytest.fixture(scope="module")
def planted():
    """The first ten genes, and the mutation, mark subtype 2, which dies sooner."""
    rng = np.random.default_rng(0)
    names = pd.Index([f"patient{i}" for i in range(120)])
    labels = pd.Series(np.arange(120) % 2 + 1, names)
    rna = pd.DataFrame(rng.normal(size=(120, 200)).round(1), names).add_prefix("G")
    rna.iloc[:, :10] += 3.0 * (labels.to_numpy()[:, None] - 1)
    mutation = pd.DataFrame(rng.random((120, 20)) < 0.1, names).add_prefix("M").astype(float)
    mutation["M0"] = 1.0 * ((labels == 2) & (rng.random(120) < 0.8))
    clinical = pd.DataFrame({"time": rng.exponential(np.where(labels == 2, 1, 8)), "event": 1}, names)
    return labels, {"rna": rna.mask(rng.random(rna.shape) < 0.02), "mutation": mutation[5:]}, clinical


def test_markers_agree_with_scipy(planted):
    labels, omics, _ = planted
    markers = omicsub.subtype_markers(labels, omics).query("subtype == 2").set_index("feature")
    for gene, values in omics["rna"].iloc[:, 5:15].items():
        own, rest = values[labels == 2].dropna(), values[labels == 1].dropna()
        test = stats.mannwhitneyu(own.astype(np.float32), rest.astype(np.float32), method="asymptotic")
        expected = [test.pvalue, test.statistic / len(own) / len(rest), own.mean() - rest.mean()]
        np.testing.assert_allclose(
            markers.loc[gene, ["p_value", "auc", "effect_size"]].astype(float), expected, rtol=1e-4
        )
    for gene, values in omics["mutation"].items():
        assert markers.loc[gene, "p_value"] == pytest.approx(stats.fisher_exact(pd.crosstab(values, labels)).pvalue)
    assert set(markers.index[markers["p_adjusted"] < 0.001]) == {"M0", *(f"G{i}" for i in range(10))}


def test_planted_biomarkers_are_found(planted):
    table = find_biomarkers(*planted, repeats=3)
    found = table[table["biomarker"]].set_index("feature")
    assert len(table) == 50
    true = found.index.isin(["M0", *(f"G{i}" for i in range(10))])
    assert true.sum() >= 9
    assert (~true).sum() <= 2
    assert found.loc["G0", "hazard_ratio"] > 2
    assert found.loc["G0", "frequency"] == 1
    assert found.loc["M0", "threshold"] == 1
    assert (table["n_high"] + table["n_low"]).max() == 48


def test_shuffled_survival_gives_no_biomarkers(planted):
    labels, omics, clinical = planted
    shuffles = [clinical.sample(frac=1, random_state=seed).set_axis(clinical.index) for seed in range(10)]
    runs = [find_biomarkers(labels, omics, shuffled, top=20, repeats=1, classifier=QUICK) for shuffled in shuffles]
    assert sum(run["biomarker"].any() for run in runs) <= 1


@pytest.mark.parametrize(
    ("values", "high"), [([0, 0, 0, 1], 1), ([0, 1, 1, 1], 3), ([-1, 0, 0, 0, 1, 2], 2), ([1, 2, 3, 4], 2)]
)
def test_ties_at_the_median_stay_together(values, high):
    assert split_high(pd.Series(values)).sum() == high


def test_a_classifier_needs_importances(planted):
    with pytest.raises(InputError, match="KNeighborsClassifier lacks"):
        find_biomarkers(*planted, classifier=KNeighborsClassifier())


def test_importance_goes_to_the_omic_and_region_with_the_signal(planted):
    labels, omics, _ = planted
    elements = ["gc19_pc.promCore"] * 10 + [
        "gc19_pc.cds",
        "gc19_pc.ss",
        "gc19_pc.5utr",
        "gc19_pc.3utr",
        "lncrna.ncrna",
    ] * 37
    named = omics["rna"].set_axis(
        [f"{e}::gencode::G{i}::x" for i, e in enumerate(elements + ["enhancers"] * 5)], axis=1
    )
    omics = omics | {"rna": named}
    by_omic = omicsub.omics_importance(labels, omics)
    assert by_omic["importance"].sum() == pytest.approx(1)
    assert by_omic.loc[0, ["omic", "features"]].tolist() == ["rna", 200]
    regions = omicsub.omics_importance(labels, omics, by="region").query("omic == 'rna'").set_index("region")
    assert regions["features"].to_dict() == {
        "core promoter": 10,
        "CDS": 74,
        "5' UTR": 37,
        "3' UTR": 37,
        "ncRNA": 37,
        "enhancer": 5,
    }
    assert regions.loc["core promoter", "share"] > 0.7
    with pytest.warns(OmicsubWarning, match="No feature of 'mutation'"):
        assert omicsub.keep_features(omics, "coding")["rna"].shape == (120, 74)
    own = omicsub.keep_features({"m": omics["mutation"]}, "noncoding", {"M0": "CDS", "M1": "intron"})
    assert own["m"].columns.tolist() == ["M1"]


def test_pathways_are_tested_against_the_measured_genes(planted, write):
    labels, omics, _ = planted
    marked, other = [f"g{i}" for i in range(2, 14)], [f"G{i}" for i in range(50, 70)]
    gmt = write("\r\n".join(["\t".join(["marked", "", *marked, "UNMEASURED"]), "\t".join(["other", "na", *other]), ""]))
    table = omicsub.pathway_enrichment(labels, omics, gmt, top=10)
    best = table.query("subtype == 2").iloc[0]
    assert best[["omic", "direction", "pathway", "size", "overlap"]].tolist() == ["rna", "up", "marked", 12, 8]
    assert best["p_value"] == pytest.approx(stats.fisher_exact([[8, 4], [2, 186]], alternative="greater").pvalue)
    pd.testing.assert_frame_equal(
        omicsub.pathway_enrichment(labels, omics, {"marked": marked, "other": other}, top=10), table
    )
    with pytest.raises(InputError, match="No gene set has 5 of the genes"):
        omicsub.pathway_enrichment(labels, omics, {"entrez": ["7157"]})


def test_adjusted_markers_agree_with_limma_and_glm(reference):
    values, patients, expected = reference["omic_a"].T, reference["patients"], reference["adjusted_markers"]
    omics = {"rna": values, "mutation": (values > 0).astype(float)}
    table = omicsub.subtype_markers(patients["planted"], omics, covariates=patients["age"]).query("subtype == 1")
    linear, logistic = (table[table["omic"] == omic].set_index("feature").loc[expected.index] for omic in omics)
    assert (linear["test"].iloc[0], logistic["test"].iloc[0]) == ("linear model", "logistic regression")
    np.testing.assert_allclose(linear[["effect_size", "p_value"]], expected[["difference", "linear_p"]], rtol=1e-4)
    np.testing.assert_allclose(logistic["p_value"], expected["logistic_p"], rtol=1e-3)
    finite = expected["log_odds"].abs() < 10
    np.testing.assert_allclose(logistic["effect_size"][finite], expected["log_odds"][finite], atol=0.01)


def test_a_covariate_explains_its_markers_away(planted):
    labels, omics, _ = planted
    rng = np.random.default_rng(1)
    site = pd.Series(np.where(rng.random(120) < np.where(labels == 1, 0.85, 0.15), "north", "south"), labels.index)
    rna = omics["rna"].assign(G20=omics["rna"]["G20"] + 4 * (site == "north"), G21=1.0)
    assert omicsub.subtype_markers(labels, rna).set_index("feature").loc["G20", "p_adjusted"].max() < 1e-4
    with pytest.warns(OmicsubWarning, match="Left out 1 patients with a missing covariate"):
        adjusted = omicsub.subtype_markers(labels, rna, covariates=site.mask(site.index == "patient3"))
    assert set(adjusted["feature"][adjusted["p_adjusted"] < 0.001]) == {f"G{i}" for i in range(10)}
    assert adjusted.query("feature == 'G21'")["p_value"].isna().all()
    assert omicsub.subtype_markers(labels, omics, covariates=labels)["p_value"].isna().all()


def test_signatures_do_not_overlap():
    labels = pd.Series(np.arange(150) % 5).add_prefix("p")
    rna = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 30)), labels.index).add_prefix("G")
    rna["G0"] += labels.map({0: 9, 1: 6}).fillna(0)
    rna["G1"] += 6 * (labels == 1)
    assert len(omicsub.subtype_markers(labels, rna).query("feature == 'G0' and auc > 0.5 and p_adjusted < 0.05")) == 2
    chosen = omicsub.subtype_signatures(labels, rna, 1)
    assert chosen[["subtype", "feature", "rank"]].to_numpy().tolist() == [[0, "G0", 1], [1, "G1", 1]]
    assert (omicsub.subtype_signatures(labels, rna, direction="down")["effect_size"] < 0).all()


def test_the_tables_of_heatmaps_and_violins_hold_the_values(planted):
    labels, omics, _ = planted
    grade = pd.Categorical(labels.map({1: "low", 2: "high"}), ["low", "high"], ordered=True)
    table = omicsub.heatmap_table(labels, omics, pd.DataFrame({"grade": grade, "age": range(120)}, labels.index), top=4)
    assert table["feature"].unique()[:2].tolist() == ["grade", "age"]
    assert table.groupby("level")["value"].mean().to_dict() == {"low": 1, "high": 2}
    cells = table[~table["track"]]
    assert len(cells) == 4 * 120
    assert cells.sort_values("position")["subtype"].is_monotonic_increasing
    given = [omics["rna"].loc[cell.sample, cell.feature] for cell in cells.itertuples()]
    np.testing.assert_allclose(cells["value"], given, rtol=1e-6)
    np.testing.assert_allclose(cells.groupby("feature")["z_score"].std(), 1)
    drawn = omicsub.figures.plot_omics(table).axes[3].images[0].get_array()
    np.testing.assert_allclose(drawn.filled(np.nan).ravel(), cells["z_score"])

    violins = omicsub.violin_table(labels, omics, features={"rna": ["G7", "G3"]})
    assert violins.groupby("feature", sort=False).size().equals(omics["rna"][["G7", "G3"]].count())
    assert [ax.get_title() for ax in omicsub.figures.plot_markers(violins).axes] == ["G7\nrna", "G3\nrna"]
    with pytest.raises(InputError, match="has no 'TP53'"):
        omicsub.violin_table(labels, omics, features={"rna": "TP53"})


def test_ranks_are_scipys_with_ties_signed_zeros_and_missing_values():
    extremes = [np.nan, -np.nan, -0.0, 0, 1e-45, -1e-45, 3e38, -3e38, np.inf]
    rows = np.random.default_rng(0).choice([*extremes, *np.linspace(-2, 2, 9)], (40, 25)).astype(np.float32)
    rows[0], rows[1] = np.nan, 7
    order, ranks, ties = sorted_ranks(rows, np.arange(25))
    expected = np.nan_to_num(stats.rankdata(rows, axis=1, nan_policy="omit"))
    assert (ranks == np.take_along_axis(expected, order, axis=1)).all()
    assert ties.tolist() == [sum(n**3 - n for n in pd.Series(row + 0).value_counts()) for row in rows]


def test_the_forests_see_an_omic_in_tiny_units():
    omics, clinical = omicsub.simulate_cohort(40, (20, 20), effect=(3, 0))
    usual, tiny = (
        omicsub.omics_importance(clinical["subtype"], omics | {"omic1": omics["omic1"] * unit}) for unit in (1, 2**-30)
    )
    pd.testing.assert_frame_equal(usual, tiny)


def test_a_shortlist_keeps_the_features_that_differ_in_level_or_in_spread():
    rng, subtypes = np.random.default_rng(0), pd.Series(np.arange(200) % 2)
    values = rng.standard_normal((200, 600))
    values[:, 0] += 2 * subtypes
    values[:, 1] *= 1 + 7 * subtypes
    clinical = pd.DataFrame({"time": rng.integers(1, 999, 200), "event": 1})
    found = find_biomarkers(subtypes, values, clinical, top=2, repeats=3, time_unit="days")
    assert found["frequency"].tolist() == [1, 1]
