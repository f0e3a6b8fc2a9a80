import numpy as np
import pandas as pd
import pytest
from scipy import stats

import omicsub
from omicsub import audit_subtypes

LABELS = pd.Series(np.arange(120) % 4, [f"p{number}" for number in range(120)])


def alarms(table):
    return table.query("alarm")["check"].tolist()


def test_each_clinical_confounder_raises_its_own_alarm():
    rng = np.random.default_rng(0)
    clean = {"Gender": rng.choice(["F", "M"], 120), "tmt_batch": rng.integers(4, size=120), "Purity": rng.random(120)}
    clean = pd.DataFrame(clean | {"centre": rng.integers(40, size=120), "age": LABELS.to_numpy()}, LABELS.index)
    table = audit_subtypes(LABELS, clinical=clean)
    assert sorted(table["check"]) == ["batch", "purity", "sex", "site"]
    assert table["effect"].max() < 0.3
    tied = {"Gender": LABELS == 0, "tmt_batch": 9 - LABELS, "Purity": LABELS + rng.random(120), "centre": LABELS}
    for (column, values), check in zip(tied.items(), ["sex", "batch", "purity", "site"], strict=True):
        assert alarms(audit_subtypes(LABELS, clinical=clean.assign(**{column: values}))) == [check]
    kruskal = stats.kruskal(*(clean["Purity"][group == LABELS] for group in range(4)))
    purity = table.set_index("check").loc["purity"]
    assert (purity["p_value"], purity["effect"]) == pytest.approx((kruskal.pvalue, np.sqrt(kruskal.statistic / 119)))


def test_depth_burden_and_missing_assays_come_from_the_omics():
    rng = np.random.default_rng(0)

    def omics(depth=1, burden=1, lacking=LABELS.index > "p90"):
        counts = rng.poisson(np.outer(depth * rng.lognormal(0, 0.1, 120), rng.lognormal(3, 1, 80)))
        calls = rng.random((120, 300)) < np.outer(burden * np.ones(120), np.full(300, 0.03))
        return {"rna": pd.DataFrame(counts, LABELS.index), "mutation": pd.DataFrame(calls, LABELS.index)[~lacking]}

    assert alarms(audit_subtypes(LABELS, omics())) == []
    assert set(alarms(audit_subtypes(LABELS, omics(depth=1 + LABELS)))) == {"depth"}
    assert alarms(audit_subtypes(LABELS, omics(burden=1 + 2 * LABELS))) == ["mutation burden"]
    assert alarms(audit_subtypes(LABELS, omics(lacking=LABELS == 2))) == ["missing assays"]


def test_sites_and_plates_come_from_barcodes():
    barcodes = [f"TCGA-A{label}-{number:04}-01A-11R-P{label}00-07" for number, label in enumerate(LABELS)]
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 20)), barcodes)
    assert sorted(alarms(audit_subtypes(LABELS.set_axis([code[:12] for code in barcodes]), values))) == [
        "batch",
        "site",
    ]


def test_the_report_opens_with_the_alarm(tmp_path):
    page = omicsub.subtype_report(LABELS, None, LABELS.to_frame("batch"), tmp_path / "report.html").read_text()
    assert page.index("largely coincide with batch") < page.index("patients are divided")
    assert "Refit with these as batch." in page


def test_one_subtype_of_six_that_is_a_batch_raises_the_alarm():
    subtypes = pd.Series(np.arange(300) % 6, [f"P{i}" for i in range(300)])
    batches = np.where(subtypes == 2, "odd", np.random.default_rng(0).choice(list("abcdef"), 300))
    table = audit_subtypes(subtypes, None, pd.DataFrame({"study": batches}, subtypes.index))
    assert table.loc[0, ["variable", "alarm"]].tolist() == ["study, for subtype 2", True]


def test_an_omic_that_was_not_clustered_is_no_confounder(cohort):
    model = omicsub.FusedGraph(3).fit(cohort[0])
    omics, subtypes = cohort[0], model.assignments_["subtype"]
    rates = np.where(subtypes == 1, 0.5, 0.05)[:, None]
    mutations = pd.DataFrame(np.random.default_rng(0).random((len(subtypes), 80)) < rates, subtypes.index).astype(int)
    given = omics | {"extra": mutations.add_prefix("gene")}
    assert "mutation burden" in set(audit_subtypes(subtypes, given).query("alarm")["check"])
    assert not audit_subtypes(model, given)["alarm"].any()
