import numpy as np
import pandas as pd
import pytest

import omicsub
from omicsub.record.fit import Fit
from omicsub.report.blocks import Sheet
from omicsub.report.clinical_results import ClinicalInputs
from omicsub.report.context import ReportContext, ReportOptions
from omicsub.report.sections import comparison, fit


def sheets(section, labels, omics=None, clinical=None, known=None):
    context = ReportContext.of(Fit.of(labels), omics, None, None, ReportOptions.of(ClinicalInputs.of(clinical), known))
    return {block.name: block.table for block in section(context) if isinstance(block, Sheet)}


@pytest.mark.parametrize("survival", [{}, {"time": 5, "event": 0}], ids=["none", "no events"])
def test_the_comparison_counts_associated_variables_without_survival(cohort, survival):
    labels = cohort[1]["subtype"]
    clinical = pd.DataFrame({"grade": labels * 2, **survival})
    table = sheets(comparison.agreement, labels, clinical=clinical, known=labels)["comparison"]
    assert table["n_associated"].tolist() == [1]
    assert "p_value" not in table


def test_the_features_set_aside_are_listed_for_plain_labels(cohort):
    rna, male = cohort[0]["omic1"], np.arange(60) % 2
    y_genes = ["RPS4Y1", "DDX3Y", "KDM5D", "EIF1AY", "UTY"]
    omics = {"rna": rna.assign(**{gene: rna.iloc[:, i] + 20 * male for i, gene in enumerate(y_genes)})}
    dropped = sheets(fit.data, cohort[1]["subtype"], omics)["dropped"]
    assert set(y_genes) <= set(dropped["name"])
    pd.testing.assert_frame_equal(dropped, omicsub.check_inputs(omics).dropped)
