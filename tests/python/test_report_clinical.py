import numpy as np
import pandas as pd
import pytest

import omicsub
from omicsub import InputError
from omicsub.evidence.subjects import Subjects
from omicsub.report.clinical_results import ClinicalInputs, ClinicalResults
from omicsub.report.skipping import SectionSkipped


@pytest.fixture
def clinical(reference):
    patients = reference["patients"]
    columns = {"PFS_MONTHS": patients["time"] / 30, "PFS_STATUS": patients["event"], "OS_MONTHS": 200, "OS_STATUS": 0}
    return (
        patients[["planted"]].assign(**columns, arm=[1, 2] * 30, site=np.arange(60) % 15).astype({"site": "category"})
    )


def test_the_report_names_its_endpoint_and_counts_every_patient(clinical, tmp_path):
    options = {"endpoint": "PFS", "treatment": "arm", "treated": "2"}
    page = omicsub.subtype_report(clinical["planted"], None, clinical, tmp_path / "r.html", **options).read_text()
    assert "Progression-free survival differs between the subtypes" in page
    assert page.count("PFS_STATUS") == 2  # in the section and in the methods
    assert " alive" not in page
    assert pd.read_csv(tmp_path / "r_files" / "treatment_response.csv")["n_treated"].sum() == 30
    table = pd.read_csv(tmp_path / "r_files" / "clinical_table.csv").ffill().query("variable == 'site'")
    assert table["level"].iloc[-1] == "Other"
    assert table.filter(like="subtype").map(lambda cell: int(cell.split()[0])).to_numpy().sum() == 60


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"endpoint": "DFS"}, "no disease-free survival"),
        ({"endpoint": "OS"}, "None of the 60 patients"),
        ({"endpoint": "PFS", "treatment": "arm"}, "Set `treated`"),
        ({"endpoint": "PFS", "treatment": "arm", "treated": 3}, "Set `treated`"),
        ({"treated": 2}, "no `treatment` column"),
        ({"endpoint": "PFS", "covariates": "PFS_MONTHS"}, "the outcome itself"),
    ],
)
def test_a_named_option_that_is_of_no_use_is_an_error(options, message, clinical, tmp_path):
    with pytest.raises(InputError, match=message):
        omicsub.subtype_report(clinical["planted"], None, clinical, tmp_path / "r.html", **options)
    assert not (tmp_path / "r.html").exists()


def test_survival_that_nobody_asked_for_is_skipped_with_the_reason(clinical):
    results = ClinicalResults(ClinicalInputs.of(clinical), Subjects.of(clinical["planted"]), 0)
    assert results.survival_sentence().startswith("Survival was not compared. None of the 60")
    with pytest.raises(SectionSkipped):
        _ = results.hazards


def test_the_axes_name_the_endpoint_and_the_unit(clinical):
    ax = omicsub.figures.plot_survival(omicsub.survival_curves(clinical["planted"], clinical, endpoint="PFS")).axes[0]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Months", "Progression-free survival")


def test_several_endpoints_with_a_horizon_and_strata(clinical, tmp_path):
    clinical = clinical.assign(DFS_MONTHS=clinical["PFS_MONTHS"][::-1].to_numpy(), DFS_STATUS=1)
    options = {"endpoint": ["PFS", "dfs"], "horizon": 0.5, "strata": "arm"}
    page = omicsub.subtype_report(clinical["planted"], None, clinical, tmp_path / "r.html", **options).read_text()
    for name in ("progression-free", "disease-free"):
        assert f"The log-rank test of {name} survival up to 0.5 years, stratified by arm." in page
    for file, endpoint in (("hazard_ratios", "PFS"), ("hazard_ratios_dfs", "DFS")):
        expected = omicsub.hazard_ratios(clinical["planted"], clinical, **options | {"endpoint": endpoint})
        written = pd.read_csv(tmp_path / "r_files" / f"{file}.csv")
        np.testing.assert_allclose(written["coefficient"], expected["coefficient"])


def test_a_stage_on_which_a_patients_diagnoses_disagree_is_no_default_covariate(reference):
    patients = reference["patients"].assign(ajcc_pathologic_stage=["Stage I", "Stage II"] * 30)
    rows = pd.concat([patients, patients[:1].assign(ajcc_pathologic_stage="Stage IV")])
    results = ClinicalResults(ClinicalInputs.of(rows), Subjects.of(patients["planted"]), 0)
    with pytest.warns(omicsub.OmicsubWarning, match="not adjusted for 'ajcc_pathologic_stage'.*'p01'"):
        assert results.hazards["variable"].tolist() == ["subtype", "subtype", "age"]
