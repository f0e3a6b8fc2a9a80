import numpy as np
import pandas as pd
import pytest

from omicsub import NEMO, SMMSN, InputError, OmicsubWarning, simulate_cohort


def test_training_patients_keep_their_subtypes(fitted, cohort):
    assigned = fitted.assign(cohort[0])
    pd.testing.assert_frame_equal(assigned.drop(columns="outlier"), fitted.assignments_, atol=1e-3)
    assert not assigned["outlier"].any()


def test_a_patient_alone_gets_what_it_gets_in_company(fitted, cohort):
    nudged = {name: x + np.float32(0.1) for name, x in cohort[0].items()}
    alone = fitted.assign({name: x.iloc[[7], ::-1] for name, x in nudged.items()})
    pd.testing.assert_frame_equal(alone, fitted.assign(nudged).iloc[[7]], atol=1e-4)


def test_one_omic_is_enough(fitted, cohort):
    assert np.mean(fitted.predict({"omic1": cohort[0]["omic1"]}) == fitted.labels_) > 0.95


def test_absent_features_are_reported_or_refused(fitted, cohort):
    omic = cohort[0]["omic1"]
    with pytest.warns(OmicsubWarning, match=r"80.0% of 'omic1'.*about 100% of the training patients"):
        assigned = fitted.assign({"omic1": omic.iloc[:, 30:]})
    assert assigned.attrs["overlap"] == {"omic1": 0.8}
    assert np.mean(assigned["subtype"] == fitted.labels_) > 0.95
    useless = omic[omic.groupby(fitted.labels_).mean().std().nsmallest(2).index]
    with pytest.raises(InputError, match="'omic1' has 2 of the model's 150 features, with which only about"):
        fitted.assign({"omic1": useless})
    with pytest.warns(OmicsubWarning, match="So it was left out"):
        assigned = fitted.assign(cohort[0] | {"omic1": useless})
    pd.testing.assert_frame_equal(assigned, fitted.assign({"omic2": cohort[0]["omic2"]}))
    with pytest.raises(InputError, match=r"none of the model's 150 features.*`feature_map`"):
        fitted.assign({"omic1": omic.add_prefix("other")})
    with pytest.raises(InputError, match="no omic called 'rna'; it has 'omic1', 'omic2'"):
        fitted.assign({"rna": omic})


def test_a_features_position_is_never_matched_as_a_name(cohort):
    values = cohort[0]["omic1"]
    numbered = values.set_axis([str(number) for number in range(150)][::-1], axis=1)
    for training, new in ((values.to_numpy(), numbered), (numbered, values.to_numpy())):
        with pytest.raises(InputError, match="have no names"):
            NEMO(3).fit([training]).assign([new])
    with pytest.raises(InputError, match="has 151 features, and the model 150"):
        NEMO(3).fit([values.to_numpy()]).assign([np.c_[np.ones(60), values]])


def test_another_platform_is_rescaled_unless_told_otherwise(fitted, cohort):
    other = {"omic1": cohort[0]["omic1"] * 3 + np.linspace(-20, 20, 150)}
    with pytest.warns(OmicsubWarning, match="'omic1' is not on the training data's scale.*rescaled"):
        assigned = fitted.assign(other | {"omic2": cohort[0]["omic2"]})
    assert assigned.attrs["scale"] == {"omic1": "rescaled", "omic2": "training"}
    assert assigned["subtype"].tolist() == fitted.labels_.tolist()
    assert not assigned["outlier"].any()
    assert np.mean(fitted.predict(other, rescale=True) == fitted.labels_) > 0.95
    with pytest.warns(OmicsubWarning, match="set `rescale`"):
        assert fitted.assign(other, rescale=False)["outlier"].all()
    for rescale in (None, True):
        with pytest.raises(InputError, match=r"at least 10 patients.*subtype_panel"):
            fitted.assign({"omic1": other["omic1"][:1]}, rescale=rescale)


def test_held_out_patients_are_assigned_and_strangers_flagged(deep):
    omics, clinical = simulate_cohort(150, (600, 400), 3, effect=2.5)
    model = deep(3).fit({name: x[:120] for name, x in omics.items()})
    meaning = pd.crosstab(model.labels_, clinical["subtype"][:120].to_numpy()).idxmax(axis=1)
    held_out = model.assign({name: x[120:] for name, x in omics.items()})
    np.testing.assert_array_equal(held_out["subtype"].map(meaning), clinical["subtype"][120:])
    rng = np.random.default_rng(0)
    mosaics = {n: pd.DataFrame(rng.permuted(x.to_numpy(), axis=0), x.index, x.columns)[:20] for n, x in omics.items()}
    with pytest.warns(OmicsubWarning, match="unlike any in training"):
        assigned = model.assign(mosaics)
    assert assigned["outlier"].mean() > 0.7
    assert assigned["confidence"].mean() < 0.5


def test_a_model_of_counts_takes_another_platforms_logarithms(acc):
    model = SMMSN(2).fit({"mirna": acc[0]["mirna"]})
    logged = np.log2(acc[0]["mirna"] + 1)
    logged = {"mirna": logged - logged.mean()}
    with pytest.raises(InputError, match="set `rescale`"):
        model.assign(logged, rescale=False)
    with pytest.warns(OmicsubWarning) as caught:
        assert np.mean(model.predict(logged) == model.labels_) > 0.9
    assert "rescaled" in str(caught[0].message)


def test_a_repeated_feature_is_settled_as_in_training_and_an_earlier_order_is_forgotten(fitted, cohort):
    whole = cohort[0]["omic1"]
    expected = fitted.assign({"omic1": whole})
    for table in (whole.iloc[:, ::-1], pd.concat([whole.iloc[:, :50] * 0, whole, whole.iloc[:, 50:] * np.nan], axis=1)):
        pd.testing.assert_frame_equal(fitted.assign({"omic1": table}), expected)
