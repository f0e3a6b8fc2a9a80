import subprocess
import sys
from collections import Counter

import pandas as pd
import pytest

from omicsub import NEMO, SMMSN
from omicsub.cli import main
from omicsub.integration import prepare, refits
from omicsub.preprocessing import pipeline


@pytest.fixture
def files(cohort, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cohort[0]["omic1"].T.to_csv("a.tsv", sep="\t")
    cohort[0]["omic2"].to_csv("b.csv")
    cohort[1].assign(site=["x", "y"] * 30).to_csv("c.csv")
    return ["--omic", "omic1=a.tsv", "--omic", "omic2=b.csv"]


def test_run_gives_pythons_result_and_predict_repeats_it(files, cohort):
    options = ["--clinical", "c.csv", "--batch", "site", "-k", "3", "--seed", "4", "--no-report"]
    assert main(["run", *files, *options]) == 0
    expected = SMMSN(3, random_state=4).fit(cohort[0], batch=pd.Series(["x", "y"] * 30, cohort[1].index)).assignments_
    pd.testing.assert_frame_equal(pd.read_csv("results/subtypes.csv", index_col=0), expected, check_index_type=False)
    assert main(["predict", "--model", "results/model.omicsub", *files]) == 0
    assert pd.read_csv("results/predictions.csv")["subtype"].tolist() == expected["subtype"].tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-k", "1"], "at least 2, not 1"),
        (["--omic", "x=absent.csv"], "no file at 'absent.csv'"),
        (["--omic", "omic1=b.csv"], "names 'omic1' twice"),
        (["--method", "snf", "--preset", "paper"], "SNF has no setting 'preset'"),
        (["--clinical", "c.csv", "--time", "days"], "no column 'days'"),
        (["--batch", "site"], "no clinical table was given"),
        (["--no-report", "--known", "subtype"], "--known is for the report, and has no effect with --no-report"),
        (["--sample", "id"], "--sample has no effect without --clinical"),
        (["--method", "graph", "--device", "cpu"], "FusedGraph has no setting 'device'"),
        (["--clinical", "c.csv", "--adjust", "time"], "--adjust holds the outcome 'time'"),
        (["--out", "c.csv/results"], "Can't write to"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(options, message, files, tmp_path, capsys):
    assert main(["run", *files, *options]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tsv", "b.csv", "c.csv"]


def test_a_run_aligns_and_preprocesses_once_for_the_fit_and_its_report(files, write, monkeypatch):
    calls = Counter()
    projections = [(prepare, "weighted_projection"), (refits, "weighted_projection")]
    for module, name in [(prepare, "align"), (pipeline, "detect_encoding"), *projections]:
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, real=real, name=name, **k: calls.update([name]) or real(*a, **k))
    monkeypatch.setattr("omicsub.evidence.features.measurements.align", None)
    monkeypatch.setattr("omicsub.report.context.CONSENSUS_RESAMPLES", 2)
    regions = write("feature,region\nfeature1_1,CDS\nfeature1_2,enhancer\n", "regions.csv")
    assert main(["run", *files, "-k", "3", "--method", "graph", "--regions", str(regions)]) == 0
    assert (calls["align"], calls["detect_encoding"]) == (1, 2)
    assert calls["weighted_projection"] == 1 + 2
    assert set(pd.read_csv("results/region_importance.csv")["region"]) == {"CDS", "enhancer", "unknown"}
    assert pd.read_csv("results/comparison.csv")["labeling"].tolist() == ["this report", "SNF", "NEMO"]


def test_check_prints_the_guesses_and_writes_nothing(files, tmp_path, capsys):
    assert main(["check", *files, "--clinical", "c.csv", "--kind", "omic2=as_is"]) == 0
    printed = capsys.readouterr().out
    for line in (
        "omic1: continuous; 60 patients, 150 of 150",
        "omic2: as_is",
        "60  omic1, omic2, clinical",
        "unit: days",
    ):
        assert line in printed
    assert not (tmp_path / "results").exists()


def test_the_commands_that_write_one_table(files, cohort):
    assert main(["select-k", *files, "-k", "3", "5"]) == 0
    assert pd.read_csv("results/select_k.csv")[["k", "chosen"]].to_numpy().tolist() == [[3, True], [5, False]]
    assert main(["benchmark", *files, "-k", "3", "--methods", "snf", "--clinical", "c.csv", "--known", "subtype"]) == 0
    assert pd.read_csv("results/benchmark.csv")["ari_known"][0] == 1
    assert main(["sweep", *files, "-k", "2", "3", "--methods", "nemo"]) == 0
    assert (
        pd.read_csv("results/sweep.csv").query("k == 3")["subtype"].tolist() == NEMO(3).fit(cohort[0]).labels_.tolist()
    )


def test_help_imports_nothing_heavy_and_neither_evidence_nor_the_graph_imports_torch():
    code = (
        "import sys, omicsub.cli; assert not {'numpy', 'pandas'} & set(sys.modules);"
        "import omicsub; omicsub.NEMO, omicsub.find_biomarkers, omicsub.subtype_report;"
        "omics = omicsub.simulate_cohort(40)[0]; model = omicsub.FusedGraph(3).fit(omics);"
        "omicsub.models.registry.from_bytes(model.to_bytes()).assign(omics);"
        "assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
