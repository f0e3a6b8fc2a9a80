import numpy as np
import pandas as pd
import pytest

import omicsub
from omicsub import FusedGraph, InputError, figures, name_subtypes
from omicsub.models.registry import from_bytes
from omicsub.record.fit import Fit
from omicsub.report.clinical_results import ClinicalInputs
from omicsub.report.context import ReportContext, ReportOptions

NAMES = {3: "Zeta", 1: "Alpha", 2: "Mu"}


@pytest.fixture(scope="module")
def model(cohort):
    return FusedGraph(3).fit(cohort[0])


def test_names_order_and_colours_reach_predictions_files_tables_and_figures(model, cohort, tmp_path):
    named = name_subtypes(model, NAMES, {"Mu": "red"})
    assert named.labels_.tolist() == [NAMES[label] for label in model.labels_]
    assigned = from_bytes(named.to_bytes()).assign(cohort[0])
    pd.testing.assert_frame_equal(assigned.drop(columns="outlier"), named.assignments_, atol=1e-6)
    assert omicsub.survival_summary(named, cohort[1])["subtype"].tolist() == ["Zeta", "Alpha", "Mu"]
    assert list(omicsub.subtype_markers(named, cohort[0])["subtype"].unique()) == ["Zeta", "Alpha", "Mu"]
    legend = figures.plot_survival(omicsub.survival_curves(named, cohort[1])).axes[0].get_legend()
    assert [text.get_text().strip() for text in legend.texts] == ["Zeta", "Alpha", "Mu"]
    assert legend.get_patches()[2].get_facecolor() == (1, 0, 0, 1)
    assert "background: #FF0000" in omicsub.subtype_report(named, path=tmp_path / "report.html").read_text()
    assert model.labels_.dtype.kind == "i"


def test_the_report_keeps_the_named_order(model, cohort):
    options = ReportOptions.of(ClinicalInputs.of(cohort[1]))
    context = ReportContext.of(Fit.of(name_subtypes(model, NAMES)), cohort[0], None, None, options)
    for table in (context.clinical.curves, context.markers):
        assert table["subtype"].sort_values().unique().tolist() == ["Zeta", "Alpha", "Mu"]


def test_equal_names_merge_and_the_methods_say_so(model):
    merged = name_subtypes(name_subtypes(model, NAMES), {"Alpha": "Low", "Mu": "Low"})
    np.testing.assert_allclose(merged.assignments_["prob_Low"], 1 - model.assignments_["prob_3"])
    assert (merged.labels_ == "Low").tolist() == (model.labels_ < 3).tolist()
    text = omicsub.methods_text(merged)
    assert "The number of clusters, 3, was set beforehand" in text
    assert "merged by hand into 2 subtypes: Low (1 + 2) and Zeta (3)" in text


@pytest.mark.parametrize(
    ("names", "colours", "message"),
    [
        ({4: "a"}, None, "no subtype '4'"),
        ({1: "NA"}, None, "missing value"),
        ({1: "a", 2: "A"}, None, "only in case"),
        (dict.fromkeys([1, 2, 3], "a"), None, "into one"),
        ({1: "a"}, {"a": "red; x"}, "not a colour"),
    ],
)
def test_bad_names_are_refused(names, colours, message, model):
    with pytest.raises(InputError, match=message):
        name_subtypes(model, names, colours)
