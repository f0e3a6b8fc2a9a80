import numpy as np
import pytest

from omicsub import NEMO, SMMSN, SNF, NoStructureWarning, select_k, simulate_cohort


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
