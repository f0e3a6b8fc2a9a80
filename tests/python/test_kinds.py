"""The way in which an omic is written changes neither its kind nor its standardised values."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari

from omicsub import FusedGraph, InputError, OmicsubWarning, check_inputs, subtype_markers
from omicsub.integration.prepare import prepare

RNG = np.random.default_rng(0)
GROUPS = np.arange(60) % 3
ABUNDANCE = RNG.lognormal(3, 2, 400) * np.exp(RNG.normal(0, 0.7, (3, 400)) * (RNG.random(400) < 0.2))
COUNTS = RNG.poisson(ABUNDANCE[GROUPS] * RNG.gamma(10, 0.1, (60, 400))).astype(float)
BETAS = RNG.beta(*np.exp(RNG.normal(0.5, 1, (2, 400))), (60, 400))
CALLS = RNG.choice([-2, -1, 0, 1, 2], (60, 400), p=[0.02, 0.15, 0.65, 0.15, 0.03]) * (np.arange(60) > 5)[:, None]
MUTATED = (RNG.random((60, 400)) < 0.05) & (np.arange(60) > 5)[:, None]
INTENSITIES = np.where(RNG.random((60, 400)) < 0.2, np.nan, RNG.lognormal(RNG.normal(17, 2, 400), 0.5, (60, 400)))


def with_cell(values, value):
    changed = values.astype(float)
    changed[0, np.nanmean(values, axis=0).argmin()] = value
    return changed


WRITINGS = {
    "one negative cell": ("counts", COUNTS, with_cell(COUNTS, -0.3)),
    "logged": ("counts", COUNTS, np.log2(COUNTS + 1)),
    "natural logarithms": ("counts", COUNTS, np.log1p(COUNTS)),
    "a pseudocount of 0.001": ("counts", COUNTS, np.log2(COUNTS + 0.001)),
    "a pseudocount of 0.5": ("counts", COUNTS, np.log2(COUNTS + 0.5)),
    "log10 of sparse counts": ("counts", COUNTS // 40, np.log10(COUNTS // 40 + 1)),
    "1 for undetected": ("counts", INTENSITIES, np.nan_to_num(INTENSITIES, nan=1)),
    "genomes that gained two copies": ("gistic", CALLS, CALLS + 2 + 2 * (np.arange(60)[:, None] % 2)),
    "logged at uneven depth": ("counts", COUNTS, np.log2(COUNTS * RNG.lognormal(0, 0.4, (60, 1)) + 1)),
    "shares of the library": ("counts", COUNTS, COUNTS / COUNTS.sum(axis=1, keepdims=True)),
    "FPKM below 100": ("counts", COUNTS, COUNTS * 90 / COUNTS.max()),
    "a small unit": ("counts", COUNTS, COUNTS * 1e4),
    "0 for undetected": ("counts", INTENSITIES, np.nan_to_num(INTENSITIES)),
    "logged, with 0 for undetected": ("counts", INTENSITIES, np.nan_to_num(np.log2(INTENSITIES))),
    "percentages": ("beta", BETAS, 100 * BETAS),
    "a beta value above 1": ("beta", BETAS, with_cell(BETAS, 1.02)),
    "absolute copy number": ("gistic", CALLS, CALLS + 2),
    "cBioPortal's -1.5": ("gistic", CALLS, with_cell(CALLS, -1.5)),
    "allele fractions": ("mutation", MUTATED, MUTATED * RNG.uniform(0.05, 0.6, MUTATED.shape)),
    "hits per gene": ("mutation", MUTATED, MUTATED * RNG.integers(1, 5, MUTATED.shape)),
}


@pytest.mark.parametrize("writing", WRITINGS)
def test_each_writing_gives_the_same_kind_patients_and_values(writing):
    kind, *both = WRITINGS[writing]
    clean, other = (prepare([values]).standardised() for values in both)
    assert [done.records[0].kind for done in (clean, other)] == [kind, kind]
    first, second = (pd.DataFrame(o.values, o.patients, o.features) for o in (*clean.cohort.omics, *other.cohort.omics))
    assert len(second) == 60
    assert np.mean(np.abs((first - second).dropna(axis=1).to_numpy()) < 0.02) > 0.995


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (RNG.poisson(30, (20, 20)), "counts"),
        (RNG.lognormal(3, 2, (20, 20)), "counts"),
        (RNG.poisson(RNG.lognormal(-2, 3, 400), (60, 400)), "counts"),
        (RNG.poisson(RNG.lognormal(-1, 1.2, 30), (60, 30)), "counts"),
        (RNG.normal(8, 2, (20, 20)), "continuous"),
        (RNG.normal(0, 1, (60, 400)), "continuous"),
        (RNG.beta(1, 1, (20, 20)), "beta"),
        (RNG.beta(0.3, 3, (60, 400)), "beta"),
        (RNG.random((20, 20)) < 0.6, "mutation"),
        (RNG.poisson(0.2, (20, 20)), "mutation"),
        (RNG.integers(-2, 3, (20, 20)), "gistic"),
    ],
)
def test_kinds_are_told_from_the_values(values, kind):
    assert check_inputs([with_cell(values, np.nan)]).omics["kind"].item() == kind


@pytest.mark.parametrize(
    "write", [lambda copies: np.log2(copies / 2), lambda copies: copies / 2, lambda copies: copies]
)
def test_diploid_tumours_are_not_failed_assays(write):
    copies = np.abs(2 + CALLS * RNG.uniform(0.5, 0.9, CALLS.shape))
    [omic] = check_inputs([write(copies)]).omics.to_dict("records")
    assert omic["patients"] == 60
    assert omic["kind"] != "counts"


@pytest.mark.parametrize("write", [lambda x: np.log2(x + 0.001), lambda x: np.log10(x + 1)])
def test_a_model_of_logs_takes_one_new_patient_logged_or_raw(write):
    model = FusedGraph(3).fit([write(COUNTS[1:])])
    expected = model.predict_proba([write(COUNTS[:1])])
    np.testing.assert_allclose(model.predict_proba([write(COUNTS[:1])], rescale=False), expected)
    with pytest.warns(OmicsubWarning, match="their logarithms"):
        np.testing.assert_allclose(model.predict_proba([COUNTS[:1]]), expected, atol=1e-3)


def test_few_signature_counts_stay_counts():
    exposures = pd.DataFrame(RNG.poisson(0.3, (60, 8)), [f"p{i}" for i in range(60)]).add_prefix("SBS")
    assert check_inputs(exposures).omics[["kind", "patients"]].to_numpy().tolist() == [["counts", 60]]


def test_a_declared_kind_takes_a_stray_cell_but_not_the_wrong_bulk():
    assert check_inputs([with_cell(COUNTS, -0.3)], kinds="counts").omics["kind"].item() == "counts"
    with pytest.raises(InputError, match="can't be negative"):
        check_inputs([COUNTS - COUNTS.mean()], kinds="counts")


def test_depth_does_not_become_the_subtypes_of_sparse_counts():
    depth = RNG.choice([1, 3, 10], 60)
    found = FusedGraph(3).fit([RNG.poisson(ABUNDANCE[GROUPS] * depth[:, None] / 50)]).labels_
    assert ari(found, GROUPS) > 0.9


@pytest.mark.parametrize("write", [lambda x: x, lambda x: x / 1e4, lambda x: np.log2(x + 1)])
def test_a_markers_effect_is_the_log2_fold_change_in_any_writing(write):
    counts = COUNTS.copy()
    counts[:, 0] = RNG.poisson(np.where(GROUPS == 0, 4000, 1000))
    markers = subtype_markers(GROUPS, [write(counts)]).query("subtype == 0 and feature == '0'")
    assert markers["effect_size"].item() == pytest.approx(2, abs=0.1)
