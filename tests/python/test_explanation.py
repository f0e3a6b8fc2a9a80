import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import omicsub
from omicsub import InputError, explain_subtype
from omicsub.validation.attribution import integrated_gradients

MODELS = {
    "graph": lambda omics: omicsub.FusedGraph(3).fit(omics),
    "nemo": lambda omics: omicsub.NEMO(3).fit(omics),
    "smmsn": lambda omics: omicsub.SMMSN(3, n_restarts=1).fit(omics),
    "wgme": lambda omics: omicsub.SubtypeWGME(3, n_restarts=1).fit(omics),
    "panel": lambda omics: omicsub.subtype_panel(omicsub.FusedGraph(3).fit(omics), omics, 50, "rna"),
}


def cohort(seed):
    """In each omic, subtype s raises features 10 s to 10 s + 9."""
    rng, signal = np.random.default_rng(seed), 2.0 * (np.arange(200) // 10 == np.arange(60)[:, None] % 3)
    samples = [f"patient{number}" for number in range(60)]
    return {
        name: pd.DataFrame(signal + rng.normal(size=(60, 200)), samples).add_prefix(name) for name in ("protein", "rna")
    }


@pytest.fixture(scope="module")
def training():
    return cohort(0)


@pytest.fixture(scope="module")
def model(training):
    return MODELS["graph"](training)


def probability_without(model, omics, training, table):
    row = {name: values.loc[table["sample"][:1]].copy() for name, values in omics.items()}
    for name, features in table.groupby("omic")["feature"]:
        row[name][features.tolist()] = training[name][features].mean().to_numpy()
    return model.assign(row, rescale=False)[f"prob_{table['subtype'].iloc[0]}"].item()


@pytest.mark.filterwarnings("ignore::omicsub.OmicsubWarning")
@pytest.mark.parametrize("method", MODELS)
def test_removing_the_top_features_matters_far_more_than_removing_random_ones(method, training):
    model, new, drops = MODELS[method](training), cohort(1), []
    for sample in new["rna"].index[:3]:
        table = explain_subtype(model, new, sample)
        before, count = model.assign(new)["confidence"][sample], 15 if method == "panel" else 40
        assert table["subtype"][0] == model.assign(new)["subtype"][sample]
        removed = table[:count], table.sample(count, random_state=0)
        drops.append([before - probability_without(model, new, training, part) for part in removed])
    top, random = np.mean(drops, axis=0)
    assert top > max(0.3, 4 * random)


def test_the_top_features_are_the_planted_ones_with_their_given_values(model, training):
    table = explain_subtype(model, training, "patient3", n=10)
    markers_of = table["feature"].str.extract(r"(\d+)")[0].astype(int) // 10
    assert markers_of.value_counts().iloc[:2].sum() >= 8  # its own, which are high, and the runner-up's, which are low
    assert (markers_of == 0).equals(table["z_score"] > 0)
    assert table["value"].tolist() == [training[row.omic].loc["patient3", row.feature] for row in table.itertuples()]
    column = training[table["omic"][0]][table["feature"][0]]
    assert table["z_score"][0] == pytest.approx((column["patient3"] - column.mean()) / column.std(ddof=0), abs=0.05)


def test_contributions_are_exact_for_a_linear_model():
    rng = np.random.default_rng(0)
    axes, values = rng.normal(size=(300, 5)), rng.normal(size=300).astype(np.float32)
    slopes = axes @ rng.normal(size=5)
    [found] = integrated_gradients(lambda variants: variants[0] @ slopes, [values], [axes], 0)
    np.testing.assert_allclose(found, values * slopes, atol=1e-3)


def test_a_loaded_model_explains_a_lone_patient_alike(model, training, tmp_path):
    model.save(tmp_path / "model")
    alone = {name: values.loc[["patient7"]] for name, values in training.items()}
    found = explain_subtype(omicsub.load(tmp_path / "model"), alone, "Patient7", n=10)
    pd.testing.assert_frame_equal(found, explain_subtype(model, training, "patient7", n=10), atol=1e-4)


def test_only_what_was_measured_is_listed(model, training):
    rna = training["rna"].copy()
    rna.loc["patient3", "rna0"] = np.nan
    table = explain_subtype(model, {"rna": rna, "protein": training["protein"][10:]}, "patient3")
    assert set(table["feature"]) == set(rna.columns[1:])


def test_merged_subtypes_are_explained_under_their_names(model, training):
    named = omicsub.name_subtypes(model, {1: "A", 2: "A", 3: "B"}, {"A": "red", "B": "blue"})
    table = explain_subtype(named, training, named.assignments_.query("subtype == 'B'").index[0])
    assert table.loc[0, ["subtype", "runner_up"]].tolist() == ["B", "A"]
    bars = omicsub.figures.plot_explanation(table[:9], 5).axes[0].patches
    assert [bar.get_width() for bar in bars] == table["contribution"][:5].tolist()
    assert bars[0].get_facecolor() == (0, 0, 1, 1)


def test_sparse_mutations_without_names_are_explained():
    rng = np.random.default_rng(0)
    calls = rng.random((60, 200)) < np.where(np.arange(200) // 10 == np.arange(60)[:, None] % 2, 0.7, 0.03)
    omic = sparse.csr_array(calls)
    table = explain_subtype(omicsub.FusedGraph(2).fit(omic), omic, 4, n=3)
    assert table["value"].tolist() == [1, 1, 1]
    assert (table["feature"].astype(int) < 10).all()


def test_an_unknown_patient_and_bare_labels_are_refused(model, training):
    with pytest.raises(InputError, match="no usable `sample` 'nobody'"):
        explain_subtype(model, training, "nobody")
    with pytest.raises(InputError, match="needs a fitted model"):
        explain_subtype(model.assignments_, training, "patient3")
