"""New patients from another platform, with other features, and written in other ways."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import omicsub
from omicsub import FusedGraph, InputError, OmicsubWarning
from omicsub.datasets.genes import gene_table
from omicsub.models.registry import from_bytes
from omicsub.preprocessing.recipes import WGME_PAPER

FIXTURES = Path(__file__).with_name("fixtures")
pytestmark = pytest.mark.filterwarnings("ignore:Of the model's features", "ignore:.*are unlike")


@pytest.fixture(scope="module")
def study():
    """A model of 150 patients' M-value-like profiles, those profiles, and 90 more patients'."""
    rng, genes = np.random.default_rng(0), gene_table().query("chromosome == '2' and ensembl != ''").index[:800]
    groups = np.arange(240) % 3
    shifts = rng.standard_normal((3, 800)) * (rng.random(800) < 0.2)
    factors = rng.standard_normal((240, 4)) @ rng.standard_normal((4, 800)) * 0.2
    values = rng.normal(0, 2, 800) + shifts[groups] + factors + rng.standard_normal((240, 800))
    table = pd.DataFrame(values, [f"p{number:03}" for number in range(240)], genes)
    return FusedGraph(3).fit(table[:150]), table[:150], table[150:]


def test_the_same_platform_is_never_rescaled(study):
    model, _, new = study
    spoilt = new[:20].copy()
    spoilt[:3] += 8
    for table in (new, new[:1], new[:2], new[:5], new[::3], new.iloc[::3, ::10], spoilt):
        assert model.assign(table).attrs["scale"] == {"omic1": "training"}
    assert model.assign(new[::3])["subtype"].nunique() == 1
    assert model.assign(spoilt)["outlier"][:3].all()


@pytest.mark.parametrize(("spread", "shift"), [(2, 0), (0.5, 0), (1, 1)])
def test_a_wider_narrower_or_shifted_cohort_is_rescaled_and_keeps_only_its_own_outliers(study, spread, shift):
    model, _, new = study
    rng, new = np.random.default_rng(0), new.copy()
    expected = model.predict(new)
    new.iloc[0] += rng.normal(0, 4, 800)
    new.iloc[1] = rng.permuted(new[2:].to_numpy(), axis=0)[0]
    other = new.mean() + (new - new.mean()) * spread + shift * rng.standard_normal(800)
    with pytest.warns(OmicsubWarning, match="rescaled"):
        assigned = model.assign(other.iloc[:, ::2])
    assert assigned["subtype"][2:].tolist() == expected[2:].tolist()
    assert np.flatnonzero(assigned["outlier"]).tolist() == [0, 1]


def m_values(x):
    return x


def betas(x):
    return expit(x * np.log(2))


def percentages(x):
    return 100 * betas(x)


def counts(x):
    return np.round(2 ** (x + 8))


def log_counts(x):
    return np.log2(counts(x) + 1)


@pytest.mark.parametrize("ways", [(m_values, betas), (betas, percentages), (counts, log_counts)])
@pytest.mark.parametrize("order", [1, -1])
def test_another_encoding_is_converted_exactly_even_for_one_patient(study, ways, order):
    (_, old, new), (trained, given) = study, ways[::order]
    model = FusedGraph(3).fit(trained(old))
    for table in (new, new[:1]):
        with pytest.warns(OmicsubWarning, match="so it was converted"):
            assigned = model.assign(given(table))
        pd.testing.assert_frame_equal(assigned, model.assign(trained(table)), atol=1e-3)


def test_absolute_copy_numbers_are_converted_to_calls(acc):
    calls = acc[0]["cnv"]
    model = FusedGraph(2).fit(calls)
    with pytest.warns(OmicsubWarning, match="absolute copy numbers"):
        assert model.predict(calls + 2).tolist() == model.labels_.tolist()


def test_a_tenth_of_the_genes_is_enough_and_the_estimate_is_near_the_truth(study):
    model, old, new = study
    assigned = model.assign(new.iloc[:, ::10])
    assert np.mean(assigned["subtype"] == model.predict(new)) > 0.9
    assert not assigned["outlier"].any()
    assert model.assign(new.iloc[:, ::25])["confidence"].mean() < model.assign(new)["confidence"].mean() - 0.05
    for step in (10, 25):
        again = from_bytes(model.to_bytes()).assign(old.iloc[:, ::step])
        assert again.attrs["retained"] == pytest.approx(np.mean(again["subtype"] == model.labels_), abs=0.08)


def test_empty_columns_are_absent_features(study):
    model, _, new = study
    for part in (new.iloc[:, ::10], new.iloc[:1, ::10]):
        pd.testing.assert_frame_equal(model.assign(part.reindex(columns=new.columns)), model.assign(part))


def test_a_recipe_that_fills_in_zeros_does_not_do_so_for_absent_features(study, monkeypatch):
    monkeypatch.setattr("omicsub.models.baselines.base.BASELINE", WGME_PAPER)
    _, old, new = study
    model = omicsub.NEMO(3).fit(old)
    assigned = model.assign(new.iloc[:, ::4])
    assert assigned.attrs["scale"] == {"omic1": "training"}
    assert np.mean(assigned["subtype"] == model.predict(new)) > 0.9


@pytest.mark.filterwarnings("ignore:.*rescaled")
def test_identical_patients_are_not_rescaled_into_one_subtype(study):
    with pytest.raises(InputError, match="same values for every patient"):
        study[0].assign(study[2] * 0)


def test_other_ids_and_probes_give_the_same_subtypes(study):
    model, _, new = study
    expected = model.assign(new)
    pd.testing.assert_frame_equal(model.assign(new.rename(columns=gene_table()["entrez"])), expected)
    probes = pd.concat([new.add_suffix("_faint") / 10, new.add_suffix("_at")], axis=1)
    probes.columns = [f"probe{number}" for number in range(1600)]
    feature_map = dict(zip(probes, [*new.columns.str.lower()] * 2, strict=True))
    pd.testing.assert_frame_equal(model.assign(probes, feature_map=feature_map), expected)
    with pytest.raises(InputError, match="`feature_map`"):
        model.assign(probes)


@pytest.mark.parametrize("name", ["wgme", "nemo"])
def test_a_version_1_file_also_takes_another_platform(name):
    model, rna = omicsub.load(FIXTURES / f"v1-{name}.omicsub"), omicsub.read_omic(FIXTURES / "rna.csv")
    other = np.log2(rna + 1).iloc[:, 5:] * 30 - np.linspace(0, 400, rna.shape[1] - 5)
    with pytest.warns(OmicsubWarning, match="rescaled"):
        assigned = model.assign({"rna": other})
    assert np.mean(assigned["subtype"] == model.predict({"rna": rna})) > 0.8
    assert 0.5 < assigned.attrs["retained"] <= 1


@pytest.mark.parametrize("gained", [0, 0.3])
def test_a_genome_without_losses_is_not_taken_for_betas(gained):
    rng = np.random.default_rng(0)
    arms = rng.choice([-0.4, 0, 0.4], (3, 20))[np.arange(60) % 3] * rng.uniform(0.1, 1, (60, 1))
    ratios = pd.DataFrame(arms.repeat(10, axis=1) + rng.normal(0, 0.15, (60, 200))).add_prefix("gene")
    model, flat = FusedGraph(3).fit({"cnv": ratios}), ratios[:1] * 0 + gained * (np.arange(200) < 50)
    calls = model.assign({"cnv": flat})
    assert calls.attrs["scale"] == {"cnv": "training"}
    pd.testing.assert_frame_equal(calls, model.assign({"cnv": flat}, rescale=False))


@pytest.mark.filterwarnings("ignore:No structure", "ignore:.*far noisier")
def test_one_aneuploid_genome_among_flat_ones_is_on_the_training_scale():
    rng = np.random.default_rng(0)
    spread = np.where(np.arange(201) % 40, 0.005 * rng.lognormal(0, 0.5, 201), 0.2)
    arms = rng.choice([-1, 1], (201, 40)) * spread[:, None]
    ratios = pd.DataFrame(arms.repeat(5, axis=1)).add_prefix("gene")
    model, extreme = FusedGraph(2).fit({"cnv": ratios[1:]}), ratios[:1] * 1.7
    calls = model.assign({"cnv": extreme})
    assert (calls.attrs["scale"], calls["outlier"].item()) == ({"cnv": "training"}, True)
    with pytest.raises(InputError, match="spread much wider"):
        model.assign({"cnv": extreme + 2})
