from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import omicsub
from omicsub import InputError
from omicsub.models.wgme.settings import PRESETS


def test_each_column_gets_a_test_that_fits():
    rng, labels = np.random.default_rng(0), np.arange(90) % 3
    clinical = pd.DataFrame(
        {
            "age": rng.normal(60, 5, 90) + 5 * labels,
            "sex": rng.choice(["female", "Female ", "male"], 90),
            "rare": np.where(np.arange(90) % 18 == 0, "yes", "no"),
            "name": [f"n{i}" for i in range(90)],
            "site": "here",
            "time": 1.0,
            "event": 1,
        }
    )
    tests = omicsub.clinical_association(labels, clinical).set_index("variable")
    assert tests["test"].dropna().to_dict() == {
        "age": "Kruskal-Wallis",
        "rare": "chi-square by permutation",
        "sex": "chi-square",
    }
    assert set(tests["note"].dropna().index) == {"name", "site"}
    assert tests.loc["age", "p_value"] == pytest.approx(
        stats.kruskal(*(clinical["age"][labels == g] for g in range(3))).pvalue
    )
    assert tests.loc["sex", "p_value"] == pytest.approx(
        stats.chi2_contingency(pd.crosstab(clinical["sex"] == "male", labels)).pvalue
    )
    # All five rare patients in one of three subtypes of thirty.
    assert tests.loc["rare", "p_value"] == pytest.approx(3 * stats.hypergeom.pmf(5, 90, 30, 5), rel=0.25)
    assert tests.loc["age", "p_adjusted"] == pytest.approx(3 * tests.loc["age", "p_value"])
    assert omicsub.clinical_association(labels == 0, clinical, "rare")["test"].item() == "Fisher"


def test_labelings_side_by_side(reference):
    patients = reference["patients"]
    merged = patients["planted"].replace(3, 2)
    clinical = patients[["time", "event", "planted"]].assign(grade=patients["planted"] == 1)
    table = omicsub.compare_subtypes(
        {"renamed": 9 - patients["planted"][::-1], "merged": merged}, clinical, known="planted"
    )
    renamed, coarse = table.to_dict("records")
    assert [renamed[f"{measure}_known"] for measure in ("ari", "nmi", "accuracy")] == pytest.approx([1, 1, 1])
    sizes = patients["planted"].value_counts()
    assert coarse["accuracy_renamed"] == pytest.approx(1 - sizes[[2, 3]].min() / 60)
    assert renamed["sizes"] == ", ".join(map(str, sizes))
    assert renamed["p_chisq"] == pytest.approx(2.30105165e-4, rel=1e-4)
    assert coarse["associated"] == "grade"
    with pytest.raises(InputError, match="'bare' have no names"):
        omicsub.compare_subtypes({"named": merged, "bare": merged.to_numpy()})


def test_every_method_is_benchmarked(cohort, monkeypatch):
    monkeypatch.setitem(PRESETS, "paper", replace(PRESETS["paper"], most_steps=10))
    table = omicsub.benchmark_methods(cohort[0], 3, cohort[1], known="subtype", each_omic=False).set_index("method")
    assert list(table.index) == ["smmsn", "wgme", "graph", "snf", "nemo", "mcca", "subtype-gan"]
    # The published network's latent space is wider than this cohort, and learns each patient's noise.
    assert (table["ari_known"].drop("subtype-gan") > 0.9).all()
    assert table.loc["subtype-gan", "n"] == 60
    assert (table["seconds"] > 0).all()


def test_each_omic_is_benchmarked_alone_and_a_failure_is_a_note(cohort):
    omics = cohort[0] | {"few": cohort[0]["omic2"][:3]}
    table = omicsub.benchmark_methods(omics, 3, methods="nemo").set_index("omics")
    assert list(table.index) == ["all omics", "omic1", "omic2", "few"]
    assert table.loc["omic1", "n"] == 60
    assert "too many subtypes for 3 patients" in table.loc["few", "note"]
