from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore

from omicsub import InputError, OmicsubWarning
from omicsub.integration.prepare import prepare
from omicsub.preprocessing.moments import column_moments
from omicsub.preprocessing.recipes import BASELINE, DEFAULT, SMMSN_PAPER, WGME_PAPER
from omicsub.record.fit import preprocessing_table

RNG = np.random.default_rng(0)


def run(omics, recipe, **options):
    done = prepare(omics, **options).standardised(recipe)
    return done.cohort, done.scalers, preprocessing_table(done.records)


def test_the_report_says_what_was_done_and_the_user_can_override(acc):
    _, _, report = run(acc[0], DEFAULT, kinds={"mirna": "continuous"})
    report = report.set_index("omic")
    assert report["kind"].tolist() == ["gistic", "continuous", "counts", "mutation", "continuous"]
    assert report["steps"].str.contains("log2").tolist() == [False, False, True, False, False]
    assert report.loc["mutation", ["features", "features_used"]].tolist() == [97, 73]


@pytest.mark.parametrize("recipe", [DEFAULT, BASELINE, WGME_PAPER])
def test_frozen_preprocessing_repeats_the_fit(recipe, acc):
    omics = {name: acc[0][name].mask(RNG.random(acc[0][name].shape) < 0.05) for name in ("mrna", "cnv", "protein")}
    cohort, scalers, _ = run(omics, recipe)
    for omic, scaler in zip(cohort.omics, scalers, strict=True):
        again = omics[omic.name].loc[omic.patients, scaler.features].to_numpy(np.float32, copy=True)
        scaler.apply(again, np.empty((len(again), 0)))
        np.testing.assert_allclose(again, omic.values, atol=1e-4)


def test_smmsns_own_recipe():
    values = pd.DataFrame(RNG.normal(size=(10, 6)), list("abcdefghij"), list("uvwxyz"))
    values.iloc[:3, 0] = values.iloc[9, 1:3] = np.nan
    with pytest.warns(OmicsubWarning, match=r"Left out 1 patients \('j'\): more than 20%"):
        cohort, _, _ = run({"a": values}, SMMSN_PAPER)
    np.testing.assert_allclose(cohort.omics[0].values, zscore(values.iloc[:9, 1:]), atol=1e-5)


def test_wgmes_own_recipe():
    counts = pd.DataFrame({"a": [0, 10, 1000, np.nan], "b": [100, 101, 102, 103], "c": [5, 50, 500, 5000]})
    cohort, _, _ = run([counts], replace(WGME_PAPER, fewest_features=1))
    np.testing.assert_allclose(cohort.omics[0].values, zscore(np.log2(counts[["a", "c"]].fillna(0) + 1)), atol=1e-5)
    assert cohort.dropped.entries == [("omic1", "feature", "b", "variance below 0.2")]


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (lambda names: ["a", "b"] * 30, "must be named by patient"),
        (lambda names: pd.Series("a", names[1:]), "no value for 'patient01'"),
    ],
)
def test_bad_batches_are_named(batch, message, cohort):
    with pytest.raises(InputError, match=message):
        run(cohort[0], DEFAULT, batch=batch(cohort[1].index))


@pytest.mark.parametrize("missing", [0, 0.3])
def test_column_moments_are_numpys_also_far_from_zero(missing):
    rng = np.random.default_rng(0)
    values = (rng.standard_normal((300, 2100)) + np.geomspace(1, 1e5, 2100)).astype(np.float32)
    values[rng.random(values.shape) < missing] = np.nan
    exact = values.astype(np.float64)
    expected = np.nanmean(exact, axis=0), np.nanstd(exact, axis=0), np.isfinite(exact).sum(axis=0)
    np.testing.assert_allclose(column_moments(values), expected, rtol=1e-5)
