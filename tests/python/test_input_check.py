import pandas as pd

from omicsub import FusedGraph, check_inputs


def test_the_check_shows_what_a_fit_then_does(acc):
    omics, clinical = acc
    check, model = check_inputs(omics, clinical), FusedGraph(3).fit(omics)
    pd.testing.assert_frame_equal(check.omics.drop(columns="source"), model.preprocessing_)
    pd.testing.assert_frame_equal(check.dropped, model.dropped_)
    assert check.overlap.iloc[0].tolist() == ["cnv, mirna, mrna, mutation, protein, clinical", 43]
    assert check.overlap["patients"].sum() == 92
    assert "mutation: 24 features, constant" in str(check)


def test_the_check_names_each_endpoint_and_the_one_in_use(cohort):
    omics, clinical = cohort
    table = pd.DataFrame({"OS_MONTHS": clinical["time"] / 30, "OS_STATUS": 1, "PFS_MONTHS": 2.0, "PFS_STATUS": 0})
    check = check_inputs(omics, table[5:], endpoint="PFS")
    columns = ["endpoint", "time_column", "time_unit", "events", "used"]
    assert check.survival[columns].to_numpy().tolist() == [
        ["PFS", "PFS_MONTHS", "months", 0, True],
        ["OS", "OS_MONTHS", "months", 55, False],
    ]
    assert check.overlap.to_numpy().tolist() == [["omic1, omic2, clinical", 55], ["omic1, omic2", 5]]
    assert "Found no survival" in str(check_inputs(omics, clinical[["subtype"]]))
