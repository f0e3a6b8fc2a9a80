import numpy as np
import pytest
from scipy.special import expit

from omicsub import NEMO, SMMSN, SNF, NoStructureWarning, select_k, simulate_cohort
from omicsub.integration.prepare import prepare


@pytest.mark.parametrize("planted", range(2, 7))
def test_the_planted_number_is_chosen(planted):
    evidence = select_k(simulate_cohort(120, (400, 200), planted, seed=planted)[0])
    assert evidence["k"].tolist() == list(range(2, 9))
    assert evidence.loc[evidence["chosen"], "k"].tolist() == [planted]
    assert evidence["has_structure"].all()
    assert evidence.set_index("k")["stability"][planted] > 0.95


@pytest.mark.parametrize("model", [SMMSN, SNF, NEMO])
def test_k_left_out_is_chosen(model, cohort):
    assert model().fit(cohort[0]).n_clusters_ == 3


@pytest.mark.parametrize("k", [None, 3])
def test_noise_has_no_structure(k):
    with pytest.warns(NoStructureWarning, match="one population"):
        assert not SMMSN(k).fit(simulate_cohort(80, effect=0)[0]).has_structure_


@pytest.mark.filterwarnings("ignore::omicsub.NoStructureWarning")
def test_sparse_noise_has_no_structure():
    rng = np.random.default_rng(0)
    assert not select_k([rng.random((100, 400)) < 0.05, rng.poisson(20, (100, 200))], 2)["has_structure"].any()


@pytest.mark.filterwarnings("ignore::omicsub.NoStructureWarning")
def test_one_gaussian_with_a_real_covariance_has_no_structure(acc):
    shared = acc[0]["mrna"].index.intersection(acc[0]["mirna"].index)
    centred = [(x := np.log1p(acc[0][name].loc[shared])) - x.mean() for name in ("mrna", "mirna")]
    found = 0
    for seed in range(10):
        mixing = np.random.default_rng(seed).normal(size=(80, len(shared)))
        found += select_k([mixing @ x.to_numpy() for x in centred], 3)["has_structure"].any()
    assert found <= 1


@pytest.mark.parametrize("omic", ["mrna", "mirna"])
def test_patients_with_only_rare_mutations_do_not_hide_the_structure(omic, acc):
    assert select_k({name: acc[0][name] for name in (omic, "mutation")}, 2)["has_structure"].item()


def one_gaussian(rng):
    return rng.normal(size=(100, 400)) + rng.normal(size=(100, 4)) @ rng.normal(0, 0.5, (4, 400))


def burden_only(rng):
    return rng.random((150, 300)) < np.outer(rng.lognormal(0, 1, 150), rng.lognormal(-3.5, 0.5, 300))


@pytest.mark.filterwarnings("ignore::omicsub.OmicsubWarning")
@pytest.mark.parametrize(
    "make",
    [
        lambda rng: one_gaussian(rng)[[*range(95), *range(5)]] + rng.normal(0, 0.05, (100, 400)),
        lambda rng: expit(one_gaussian(rng) + rng.normal(0, 2, 400)),
        lambda rng: rng.poisson(np.outer(rng.choice([1, 3, 10], 90), rng.lognormal(1, 2, 500))),
        burden_only,
    ],
    ids=["twins", "bounded betas", "depth", "mutation burden"],
)
def test_one_population_has_no_structure_however_it_was_measured(make):
    p_values = [prepare([make(np.random.default_rng(seed))]).structure_p_value for seed in range(4)]
    assert sum(p_value <= 0.025 for p_value in p_values) <= 1


def test_subtypes_show_through_burden_and_bounds():
    rng, groups = np.random.default_rng(0), np.arange(150) % 3
    calls = burden_only(rng) | ((np.arange(300) // 8 == groups[:, None]) & (rng.random((150, 300)) < 0.5))
    betas = expit(rng.normal(size=(150, 400)) + rng.normal(0, 0.5, (3, 400))[groups] + rng.normal(0, 2, 400))
    assert prepare([calls]).structure_p_value == prepare([betas]).structure_p_value == 0.025
