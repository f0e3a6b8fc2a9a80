import html
import re

import numpy as np
import pandas as pd
import pytest

import omicsub
from omicsub.report.blocks import _cell


def test_each_subtype_is_described_by_its_clinical_ties_and_empty_sections_share_one_line(tmp_path):
    labels = pd.Series(np.arange(90) % 3 + 1).add_prefix("p")
    clinical = pd.DataFrame({"age": 60 + 9 * (labels == 1) + np.arange(90) % 5, "grade": "low"})
    clinical.loc[labels == 3, "grade"] = "high"
    page = omicsub.subtype_report(labels, None, clinical, tmp_path / "r.html").read_text()
    first, _, third = (
        " ".join(html.unescape(item).split()) for item in re.findall(r"patients\): (.*?)</li>", page, re.S)
    )
    assert "higher age (median 71)" in first
    assert "more often grade high (100%)" in third
    assert "Markers</h2>" not in page
    assert re.search(r"Left out\..*Markers.*No omics were given", page, re.S)


def test_a_name_that_no_font_can_draw_is_pointed_out(cohort, tmp_path):
    labels = cohort[1]["subtype"].map({1: "\U00030000", 2: "b", 3: "c"})
    with pytest.warns(omicsub.OmicsubWarning, match="No installed font has '\U00030000'"):
        page = omicsub.subtype_report(labels, None, cohort[1][["time", "event"]], tmp_path / "r.html")
    assert "which show as boxes" in page.read_text()


def test_numbers_are_rounded_as_in_a_journal():
    assert [_cell(p, "p_value") for p in (1e-9, 0.0234, 0.456)] == ["<0.001", "0.023", "0.46"]
    assert [_cell(x, "hazard_ratio") for x in (0.01234, 2.0, 12.345, 1234.5, 7)] == [
        "0.012",
        "2.00",
        "12.3",
        "1,234",
        "7",
    ]
