import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import omicsub
from omicsub import InputError, OmicsubWarning, subtype_panel
from omicsub.cli import main
from omicsub.datasets.genes import gene_table
from omicsub.models import storage

NAMES = np.array(["Basal", "LumA", "LumB"])


def expression(patients, seed, effect=1.2):
    """Log expression whose genes differ in level. Each subtype raises 20 of the first 60."""
    rng, codes = np.random.default_rng(seed), np.arange(patients) % 3
    values = np.random.default_rng(0).normal(8, 1.5, 1000) + rng.normal(size=(patients, 1000))
    values[:, :60] += effect * (np.arange(60) // 20 == codes[:, None])
    samples = [f"patient{seed}x{number}" for number in range(patients)]
    genes = gene_table().query("entrez != ''").index[2000:12000:10]
    return pd.DataFrame(values, samples, list(genes)), pd.Series(NAMES[codes], samples)


@pytest.fixture(scope="module")
def training():
    return expression(120, 1)


@pytest.fixture(scope="module")
def new():
    return expression(150, 2)


@pytest.fixture(scope="module")
def panel(training):
    return subtype_panel(training[1], {"mrna": training[0]})


def test_fifty_genes_come_close_to_a_classifier_on_all(panel, training, new):
    everything = LogisticRegression().fit(training[0] - training[0].mean(), training[1])
    accuracy = (panel.assign(new[0])["nearest"] == new[1]).mean()
    assert accuracy > everything.score(new[0] - training[0].mean(), new[1]) - 0.05
    assert panel.agreement_.query("chosen")["agreement"].item() == pytest.approx(accuracy, abs=0.06)
    planted = pd.Series(NAMES.repeat(20), training[0].columns[:60])
    first = panel.features_[:20]
    assert first["highest_in"].tolist() == planted[first["feature"]].tolist()


def test_features_are_chosen_inside_the_folds():
    values, labels = expression(90, 3, effect=0)
    with pytest.warns(OmicsubWarning, match="say little about these subtypes"):
        table = subtype_panel(labels, values).agreement_
    assert table["size"].tolist() == [10, 20, 30, 50, 75, 100]
    assert table["agreement"].max() < 0.5
    assert table["called"].mean() < 0.3


@pytest.mark.parametrize("change", [np.exp2, lambda x: np.exp(20 * x), lambda x: 1e6 + x / 1000, lambda x: x.rank()])
def test_a_monotone_change_of_each_sample_changes_nothing(panel, new, change):
    values = new[0][:10]
    changed = values.apply(change, axis=1).mul(np.arange(1, 11), axis=0)
    pd.testing.assert_frame_equal(panel.assign(changed), panel.assign(values))


def test_one_sample_and_the_panels_features_are_enough(panel, new):
    assay = new[0][panel.features_["feature"][::-1]].iloc[7]
    pd.testing.assert_frame_equal(panel.assign(assay), panel.assign({"mrna": new[0], "cnv": new[0]}).iloc[[7]])


def test_other_gene_ids_and_probes_are_matched(panel, new):
    values, expected = new[0], panel.predict(new[0]).tolist()
    assert panel.predict(values.rename(columns=gene_table()["entrez"])).tolist() == expected
    probes = {f"{number}_at": gene for number, gene in enumerate(values)}
    assert panel.predict(values.set_axis(list(probes), axis=1), feature_map=probes).tolist() == expected


def test_a_mixture_of_two_subtypes_gets_no_call(panel, training):
    means = training[0].groupby(training[1]).mean()
    blends = pd.DataFrame([share * means.iloc[0] + (1 - share) * means.iloc[1] for share in np.linspace(0, 1, 101)])
    calls = panel.assign(blends)
    assert calls["subtype"].iloc[[0, -1]].tolist() == ["LumA", "Basal"]
    assert calls["no_call"][35:66].any()
    assert calls["subtype"].isna().equals(calls["no_call"])
    assert set(panel.predict(blends)) == {"LumA", "no call", "Basal"}


def test_noise_and_a_failed_assay_get_no_call(panel, new):
    noise = new[0].copy()
    noise[:] = np.random.default_rng(0).permuted(noise, axis=1)
    noise.iloc[0] = 0
    with pytest.warns(OmicsubWarning, match="resemble no subtype"):
        calls = panel.assign(noise)
    assert calls["no_call"].mean() > 0.9
    assert calls["no_call"].iloc[0]


def test_a_few_absent_features_are_coped_with_and_many_refused(panel, new):
    by_level = new[0][panel.features_["feature"]].mean().sort_values().index
    with pytest.warns(OmicsubWarning, match="lacks 10 of the panel's 50"):
        calls = panel.assign(new[0].drop(columns=by_level[:10]))
    assert (calls["nearest"] == new[1]).mean() > 0.92
    with pytest.raises(InputError, match=r"lacks 11 of the panel's 50.*`feature_map`"):
        panel.assign(new[0].drop(columns=by_level[:11]))


def test_a_sample_with_too_few_values_keeps_its_row(panel, new):
    values, features = new[0][:3].copy(), panel.features_["feature"]
    values.loc[values.index[0], features[:3]] = values.loc[values.index[1], features] = np.nan
    with pytest.warns(OmicsubWarning, match="No call for 'patient2x1'"):
        calls = panel.assign(values)
    assert calls["features_missing"].tolist() == [3, 50, 0]
    assert calls["no_call"].tolist() == calls["confidence"].isna().tolist() == [False, True, False]


def test_the_file_gives_the_same_calls_and_holds_nothing_per_patient(panel, new, tmp_path):
    panel.save(tmp_path / "panel.omicsub")
    loaded, content = omicsub.load(tmp_path / "panel.omicsub"), (tmp_path / "panel.omicsub").read_bytes()
    pd.testing.assert_frame_equal(loaded.assign(new[0]), panel.assign(new[0]))
    pd.testing.assert_frame_equal(loaded.features_, panel.features_)
    pd.testing.assert_frame_equal(loaded.agreement_, panel.agreement_)
    assert omicsub.methods_text(loaded) == omicsub.methods_text(panel)
    assert b"patient1x" not in content
    assert {array.shape for array in storage.load(content).values() if array.dtype != np.uint8} == {
        (3,),
        (3, 50),
        (50, 50),
    }


def test_a_fit_hands_on_its_numbers_names_and_colours(tmp_path):
    omics, _ = omicsub.simulate_cohort(60, (80, 40), effect=3)
    model = omicsub.FusedGraph(3).fit(omics)
    assert subtype_panel(model, omics, 20, "omic1").predict(omics).tolist() == model.labels_.tolist()
    named = omicsub.name_subtypes(model, {3: "Z", 1: "A", 2: "A"}, {"Z": "red"})
    named.save(tmp_path / "model")
    for source in (named, omicsub.load(tmp_path / "model")):
        own = subtype_panel(source, omics, 20, "omic1")
        calls = own.assign(omics)
        assert calls["nearest"].equals(named.assignments_["subtype"])
        assert calls.attrs["colours"] == named.record_.subtype_colours
        assert "merged by hand" in omicsub.methods_text(own)


def test_a_panel_can_be_renamed(panel, new):
    merged = omicsub.name_subtypes(panel, {"LumA": "Luminal", "LumB": "Luminal"})
    assert (merged.predict(new[0]) == new[1].replace("Lum.", "Luminal", regex=True)).mean() > 0.95
    assert set(merged.features_["highest_in"]) == {"Basal", "Luminal"}
    assert "merged" in omicsub.methods_text(merged)
    assert "merged" not in omicsub.methods_text(panel)


def test_the_order_of_the_input_and_missing_cells_matter_little(panel, training):
    values, labels = training
    assert subtype_panel(labels[::-1], values.iloc[::-1, ::-1], omic="omic1").agreement_.equals(panel.agreement_)
    holed = values.mask(np.random.default_rng(0).random(values.shape) < 0.04)
    assert subtype_panel(labels, holed).agreement_.query("chosen")["agreement"].item() > 0.9


def test_candidates_limit_the_choice(training):
    values, labels = training
    offered = values.columns[::2]
    chosen = subtype_panel(labels, values, 20, candidates=gene_table()["entrez"][offered]).features_["feature"]
    assert chosen.isin(offered).all()


def test_a_subtype_of_two_patients_is_left_out(training):
    values, labels = training
    with pytest.warns(OmicsubWarning, match="2 patients with a subtype of fewer than 3"):
        own = subtype_panel(labels.mask(np.arange(120) < 2, "Rare"), values, 10)
    assert own.n_clusters_ == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [({"size": 2}, "at least 5"), ({"size": 501}, "at most 500"), ({"omic": "rna"}, "'mrna', 'cnv'")],
)
def test_bad_options_are_refused(training, options, message):
    with pytest.raises(InputError, match=message):
        subtype_panel(training[1], {"mrna": training[0], "cnv": training[0]}, **options)


def test_another_omic_and_corrections_are_refused(panel, new):
    with pytest.raises(InputError, match="'mrna'"):
        panel.assign({"protein": new[0]})
    with pytest.raises(InputError, match="`rescale`"):
        panel.assign(new[0], rescale=True)


def test_the_shell_predicts_with_a_panel(panel, new, tmp_path):
    panel.save(tmp_path / "panel.omicsub")
    new[0][:6].T.to_csv(tmp_path / "mrna.csv")
    main(["predict", f"--model={tmp_path}/panel.omicsub", f"--omic=mrna={tmp_path}/mrna.csv", f"--out={tmp_path}/out"])
    assert pd.read_csv(tmp_path / "out" / "predictions.csv")["subtype"].tolist() == new[1][:6].tolist()


def test_the_figure_draws_the_agreement(panel):
    line = omicsub.figures.plot_panel(panel.agreement_).axes[0].lines[0]
    assert line.get_ydata().tolist() == panel.agreement_["agreement"].tolist()
