import numpy as np
import pandas as pd
import pytest

import omicsub
from omicsub.clinical.levels import in_level_order


@pytest.mark.parametrize(
    "levels",
    [
        "Stage 0|Stage I|Stage IA|Stage IA2|Stage IB|Stage IIA|Stage III|Stage IIIC1|Stage IV|Stage IVB|Stage X",
        "I|IIb|III|IV|V",
        "stage 1|STAGE_II|Stage 3a|stageIV",
        "T0|Ta|Tis|T1|pT1a|T2|ypT3|TX",
        "N0|N0 (i+)|N1|N1mi|N2a|NX",
        "G1|G2|G3|GB|GX",
        "Low|Intermediate|High|Very high|Other",
        "low grade|high grade",
        "Well differentiated|Moderately differentiated|Poorly differentiated",
        "Favorable|Intermediate/Normal|Poor",
        "<50|50-65|>65",
        "never|former|current",
    ],
)
@pytest.mark.parametrize("dtype", [object, "category"])
def test_scales_come_in_their_own_order(levels, dtype):
    ordered = in_level_order(pd.Series([*levels.split("|")[::-1], None], dtype=dtype))
    assert ("|".join(ordered.cat.categories), ordered.cat.ordered) == (levels, True)


def test_names_are_sorted_and_a_chosen_order_stays():
    names = in_level_order(pd.Series(["site 10", "Other", "site 2", "Zurich", "basel"]))
    assert (list(names.cat.categories), names.cat.ordered) == (["basel", "site 2", "site 10", "Zurich", "Other"], False)
    for levels, ordered in [(["high", "low"], True), (["III", "I", "II"], False)]:
        assert list(in_level_order(pd.Series(pd.Categorical(levels, levels, ordered))).cat.categories) == levels


def test_the_lowest_level_is_the_reference_of_a_cox_model(reference):
    patients = reference["patients"].assign(risk=["high", "low", "intermediate"] * 20)
    terms = omicsub.hazard_ratios(patients["planted"], patients, "risk")["term"]
    assert terms.tolist()[2:] == ["risk: intermediate vs low", "risk: high vs low"]


def test_table_1_by_hand():
    clinical = pd.DataFrame(
        {"age": [40, 50, 60, 70, 80, 90, np.nan], "risk": ["high", "low", "Low", None, "high", "high", "low"]}
    ).assign(grade=[1, 2, 3, 1, 1, 1, 1], time=range(7), event=1)
    table = omicsub.clinical_table(list("aaaabbb"), clinical)
    assert table.iloc[:, :5].to_numpy().tolist() == [
        ["patients", "n", "7", "4", "3"],
        ["age", "median (quartiles)", "65 (52.5 to 77.5)", "55 (47.5 to 62.5)", "85 (82.5 to 87.5)"],
        ["age", "missing", "1", "0", "1"],
        ["risk", "Low", "3 (50%)", "2 (67%)", "1 (33%)"],
        ["risk", "high", "3 (50%)", "1 (33%)", "2 (67%)"],
        ["risk", "missing", "1", "1", "0"],
        ["grade", "1", "5 (71%)", "2 (50%)", "3 (100%)"],
        ["grade", "2", "1 (14%)", "1 (25%)", "0"],
        ["grade", "3", "1 (14%)", "1 (25%)", "0"],
    ]
    assert table["p_value"][[1, 3]].tolist() == pytest.approx([0.06407751, 1])  # kruskal.test and fisher.test


def test_the_long_table_has_rs_quartiles(reference):
    patients = reference["patients"]
    table = omicsub.clinical_table(patients["planted"], patients, "age", long=True).set_index(["variable", "group"])
    assert table.loc[("age", "subtype 3"), ["n", "q1", "median", "q3"]].tolist() == [12, 53.5, 55.5, 61.25]


def test_rare_names_are_pooled_but_stages_are_not():
    stages = [f"Stage {stage}{part}" for stage in ("I", "II", "III", "IV") for part in "ABC"]
    clinical = pd.DataFrame({"stage": stages * 5, "site": list("aaaabbcdefgh") * 5, "study": "x"})
    with pytest.warns(omicsub.OmicsubWarning, match="leaves out 'study'"):
        table = omicsub.clinical_table([1, 2] * 30, clinical, ["site", "study", "stage"], max_levels=3)
    assert table["level"].tolist() == ["n", "a", "b", "Other", *stages]
    assert table["overall"][3] == "30 (50%)"


def test_unknown_is_no_category():
    _, clinical = omicsub.simulate_cohort(60)
    typed, blank = (clinical.assign(grade=["low", "high", "low", other] * 15) for other in ("Unknown", None))
    for test in (omicsub.clinical_association, omicsub.clinical_table):
        pd.testing.assert_frame_equal(*(test(clinical["subtype"], table) for table in (typed, blank)))
