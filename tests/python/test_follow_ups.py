import pandas as pd
import pytest

from omicsub import FusedGraph, alternative_subtypes, consensus_subtypes, simulate_cohort
from omicsub.cli import main

MODEL = ["--model", "model.omicsub", "--omic", "rna=rna.csv"]


@pytest.fixture
def model(cohort, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cohort[0]["omic1"].to_csv("rna.csv")
    cohort[1].rename(columns={"subtype": "batch"}).to_csv("clinical.csv")
    fitted = FusedGraph(3).fit({"rna": "rna.csv"})
    fitted.save("model.omicsub")
    fitted.assignments_.to_csv("subtypes.csv")
    return fitted


def result(name):
    return pd.read_csv(f"results/{name}.csv")


def test_the_checks_give_pythons_results(model):
    assert main(["audit", "--subtypes", "subtypes.csv", "--clinical", "clinical.csv"]) == 0
    assert result("audit")[["check", "alarm"]].to_numpy().tolist() == [["batch", True]]
    assert main(["consensus", *MODEL, "--resamples", "3"]) == 0
    assert (
        result("consensus")["jaccard"].tolist()
        == consensus_subtypes(model, {"rna": "rna.csv"}, 3).subtypes["jaccard"].tolist()
    )
    assert main(["alternatives", *MODEL, "-n", "1"]) == 0
    expected = alternative_subtypes(model, {"rna": "rna.csv"}, 1)
    assert result("alternatives")["alternative_1"].tolist() == expected["alternative_1"].tolist()
    assert main(["combine", "--labels", "a=subtypes.csv", "--labels", "b=subtypes.csv"]) == 0
    assert result("combined")["subtype"].tolist() == model.labels_.tolist()


def test_names_reach_the_files_a_panel_and_an_explanation(model):
    names = ["--name", "1=Basal", "--name", "2=Luminal", "--name", "3=Luminal", "--subtypes", "subtypes.csv"]
    assert main(["name", *MODEL[:2], *names]) == 0
    expected = ["Basal" if label == 1 else "Luminal" for label in model.labels_]
    assert result("subtypes")["subtype"].tolist() == expected
    named = ["--model", "results/model.omicsub", *MODEL[2:]]
    assert main(["panel", *named, "--size", "20"]) == 0
    assert main(["predict", "--model", "results/panel.omicsub", *MODEL[2:]]) == 0
    assert (result("predictions")["subtype"] == expected).mean() > 0.9
    assert main(["explain", *named, "--patient", "patient01", "-n", "5"]) == 0
    assert len(result("explanation")) == 5


@pytest.mark.filterwarnings("ignore::omicsub.OmicsubWarning")
def test_validate_tells_a_second_cohort_from_noise(model, cohort):
    noise = simulate_cohort(60, (150,), effect=0, seed=9)[0]["omic1"]
    for new, reproduced in ((2 * cohort[0]["omic1"] + noise + 5, True), (noise, False)):
        new.to_csv("new.csv")
        assert main(["validate", *MODEL, "--new-omic", "rna=new.csv", "--overwrite"]) == 0
        assert result("validation")["reproduced"].tolist() == [reproduced] * 3


def test_labels_of_another_model_are_refused(model, capsys):
    (model.assignments_["subtype"] + 1).to_csv("other.csv")
    assert main(["consensus", *MODEL, "--subtypes", "other.csv"]) == 2
    assert "--subtypes has '4', but the model's subtypes are '1', '2', '3'" in capsys.readouterr().err
