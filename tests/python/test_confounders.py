import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari

import omicsub
from omicsub import FusedGraph, OmicsubWarning

pytestmark = pytest.mark.filterwarnings("ignore::omicsub.NoStructureWarning")
Y_GENES = ["RPS4Y1", "DDX3Y", "KDM5D", "EIF1AY", "UTY", "USP9Y", "ZFY", "NLGN4Y"]
PATIENTS = 120
GROUPS = np.arange(PATIENTS) % 3
MALE = np.arange(PATIENTS) // 3 % 2


def omic(rng, groups=GROUPS, effect=1.0, width=500):
    """Groups in a tenth of the features, under noise and three factors of the omic's own."""
    shifts = rng.normal(0, effect, (groups.max() + 1, width)) * (np.arange(width) >= 0.9 * width)
    factors = rng.normal(size=(PATIENTS, 3)) @ rng.normal(0, 0.2, (3, width))
    values = rng.normal(size=(PATIENTS, width)) + shifts[groups] + factors
    return pd.DataFrame(values).add_prefix("feature").add_prefix("patient", axis=0)


def recovery(model, truth=GROUPS):
    return ari(truth, model.assignments_["subtype"][[f"patient{i}" for i in range(PATIENTS)]])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def with_sex(rng, y_expressed, xist_expressed):
    mrna, methylation = omic(rng), omic(rng)
    mrna = mrna.assign(**{gene: rng.normal(8 * y_expressed) for gene in Y_GENES}, XIST=rng.normal(8 * xist_expressed))
    methylation.iloc[:, :40] += 6 * y_expressed[:, None]
    return {"mrna": mrna.assign(AR=rng.normal(size=PATIENTS)), "methylation": methylation}


@pytest.mark.parametrize("ids", [{}, {"XIST": "ENSG00000229807.12", "UTY": "UTY|7404", "ZFY": "zfy_rnaseq"}])
def test_sex_does_not_make_subtypes(rng, ids):
    omics = with_sex(rng, MALE, 1 - MALE)
    omics["mrna"] = omics["mrna"].rename(columns=ids)
    omics["methylation"] = omics["methylation"][5:]
    model = FusedGraph(3).fit(omics)
    assert recovery(model) > 0.9
    set_aside = model.dropped_.groupby("reason")["name"].agg(set)
    assert set_aside["on a sex chromosome"] == {ids.get(gene, gene) for gene in [*Y_GENES, "XIST", "AR"]}
    assert set_aside["tracks sex"] == {f"feature{i}" for i in range(40)}
    assert "10 features on X or Y, and 40 others" in omicsub.methods_text(model)
    as_women = omics["mrna"].assign(**{ids.get(gene, gene): 0.0 for gene in Y_GENES})
    np.testing.assert_allclose(model.transform({"mrna": as_women}), model.transform({"mrna": omics["mrna"]}))


def test_sex_can_be_kept(rng):
    model = FusedGraph(2, keep_sex=True).fit(with_sex(rng, MALE, 1 - MALE))
    assert recovery(model, MALE) == 1
    assert model.dropped_.empty
    with pytest.raises(omicsub.InputError, match="keep_sex"):
        FusedGraph(2, keep_sex="no").fit(omic(rng))


@pytest.mark.parametrize(
    ("y_expressed", "xist_expressed"), [(0 * MALE, MALE), (MALE, 0 * MALE)], ids=["XIST lost in women", "Y lost in men"]
)
def test_nothing_is_set_aside_in_a_cohort_of_one_sex(rng, y_expressed, xist_expressed):
    assert FusedGraph(3).fit(with_sex(rng, y_expressed, xist_expressed)).dropped_.empty


def test_sex_is_found_in_copy_number_regions(rng):
    regions = omic(rng).rename(columns=lambda name: f"chr{'X' if int(name[7:]) < 30 else 1}:{name[7:]}")
    regions.iloc[:, :30] -= 5 * MALE[:, None]
    assert recovery(FusedGraph(3).fit({"cnv": regions})) > 0.9


def test_noisy_samples_take_no_subtype_and_are_named(rng):
    omics = {"mrna": omic(rng), "protein": omic(rng)}
    for values in omics.values():
        values.iloc[:4] += 2 * (rng.normal(size=500) + rng.normal(size=(4, 500)))
    with pytest.warns(OmicsubWarning, match="noisier.*'patient3'"):
        model = FusedGraph(3).fit(omics)
    assert recovery(model) > 0.85
    assert set(model.flagged_["sample"]) == {"patient0", "patient1", "patient2", "patient3"}
    assert "(4 in all)" in omicsub.methods_text(model)
    assert b"patient3" not in model.to_bytes()


def test_a_sample_assayed_twice_is_named(rng):
    omics = {"mrna": omic(rng), "protein": omic(rng)}
    omics["mrna"].iloc[7] = omics["mrna"].iloc[30] + rng.normal(0, 0.3, 500)
    with pytest.warns(OmicsubWarning, match="copies of each other"):
        flagged = FusedGraph(3).fit(omics).flagged_
    assert flagged.sort_values("sample").to_numpy().tolist() == [
        ["patient30", "duplicate", "nearly the same as patient7 in mrna"],
        ["patient7", "duplicate", "nearly the same as patient30 in mrna"],
    ]


@pytest.mark.filterwarnings("ignore::omicsub.OmicsubWarning")
@pytest.mark.parametrize("count", [2, 10])
def test_tumours_without_copy_changes_are_not_duplicates(rng, count):
    values = omic(rng)
    values.iloc[:count] = rng.normal(0, 0.01, (count, 500))
    assert "duplicate" not in set(FusedGraph(3).fit({"cnv": values}).flagged_["reason"])


def sharing_factors(rng, omics, count, size):
    factors = rng.normal(size=(PATIENTS, count))
    return [values + factors @ rng.normal(0, size, (count, 500)) for values in omics]


def test_subtypes_that_one_omic_carries_are_found(rng):
    omics = sharing_factors(rng, [omic(rng, effect=1.4), omic(rng, effect=0), omic(rng, effect=0)], 2, 0.25)
    assert recovery(FusedGraph(3).fit(omics)) > 0.9


def test_splits_in_different_omics_are_combined(rng):
    four = np.arange(PATIENTS) % 4
    omics = [omic(rng, four // 2, 1.1), omic(rng, four % 2, 1.1), omic(rng, effect=0)]
    assert recovery(FusedGraph(4).fit(omics), four) > 0.9


@pytest.mark.parametrize("shift", ["a batch", "a block of unnamed sex probes"])
def test_what_is_technical_in_one_omic_gains_no_weight(rng, shift):
    omics = sharing_factors(rng, [omic(rng, effect=0) for _ in range(3)], 2, 0.25)
    omics[0] += np.outer(MALE, rng.normal(0, 1, 500) if shift == "a batch" else 5 * (np.arange(500) < 30))
    assert recovery(FusedGraph(2).fit(omics), MALE) < 0.1


def test_a_clear_split_on_a_minor_axis_gains_no_weight(rng):
    omics = sharing_factors(rng, [omic(rng, MALE, 1.1), omic(rng, effect=0), omic(rng, effect=0)], 1, 0.6)
    assert FusedGraph(2).fit(omics).omic_weights_.max() < 0.4


def test_rare_mutations_do_not_spoil_expression(acc):
    omics, truth = acc[0], acc[1]["published_subtype"][acc[0]["mrna"].index].dropna()
    alone, both = (FusedGraph(3).fit({n: omics[n] for n in names}) for names in (["mrna"], ["mrna", "mutation"]))
    assert both.omic_weights_["mutation"] < 0.05
    alone, both = (ari(truth, model.assignments_["subtype"][truth.index]) for model in (alone, both))
    assert both > alone - 0.06


def test_one_recurrent_deletion_does_not_outweigh_expression(rng):
    cnv = pd.DataFrame(rng.normal(0, 0.02, (PATIENTS, 200))).add_prefix("patient", axis=0)
    for start in range(0, 200, 40):
        cnv.iloc[rng.random(PATIENTS) < 0.15, start : start + 40] -= 1
    model = FusedGraph(3, kinds="continuous").fit({"cnv": cnv * rng.lognormal(0, 0.6, (PATIENTS, 1)), "rna": omic(rng)})
    assert model.omic_weights_["cnv"] < 0.2
    assert recovery(model) > 0.9


def test_subtypes_under_purity_are_the_first_alternative(rng):
    omics = dict(zip(["mrna", "protein"], sharing_factors(rng, [omic(rng), omic(rng)], 1, 0.9), strict=True))
    purity = pd.qcut(np.linalg.svd(omics["mrna"])[0][:, 0], 3, labels=False)
    found = omicsub.alternative_subtypes(pd.Series(purity, omics["mrna"].index)[::-1], omics)
    assert found.index.equals(omics["mrna"].index[::-1])
    assert ari(GROUPS[::-1], found["alternative_1"]) > 0.9
    summary = pd.DataFrame(found.attrs["summary"])
    assert summary["stability"][0] > 0.9 > summary["stability"][1]
    assert (summary["ari_with_subtypes"].abs() < 0.1).all()


def test_an_alternative_names_the_omic_that_drives_it(rng, monkeypatch):
    monkeypatch.setattr("omicsub.integration.projection.MOST_TRAINING_PATIENTS", 90)
    monkeypatch.setattr("omicsub.integration.projection.FEWEST_PER_OMIC", 10)
    first = np.arange(PATIENTS) // 60
    omics = {"mrna": omic(rng, first, 1.1), "protein": omic(rng, MALE, 1.1)}
    found = omicsub.alternative_subtypes(pd.Series(first, omics["mrna"].index), omics, n=1)
    assert ari(MALE, found["alternative_1"]) > 0.9
    assert found.attrs["summary"]["driven_by"] == ["protein"]


def test_alternatives_end_when_the_features_are_spent(rng):
    values = omic(rng).iloc[:, :2]
    with pytest.warns(OmicsubWarning, match="more than 1 of the 3"):
        assert list(omicsub.alternative_subtypes(FusedGraph(2).fit(values), values, n=3)) == ["alternative_1"]
