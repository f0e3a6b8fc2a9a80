import json
from pathlib import Path

import pytest

from omicsub.cli import main
from omicsub.results_folder import MANIFEST, ResultsFolder

OMIC = ["--omic", "rna=a.csv"]
RUN = ["run", *OMIC, "--method", "nemo", "--no-report", "--overwrite"]


@pytest.fixture(autouse=True)
def project(cohort, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cohort[0]["omic1"].to_csv("a.csv")


def contents():
    return {path.name: path.read_bytes() for path in Path("results").glob("[!.]*.*")}


def test_a_result_is_replaced_only_when_asked(capsys):
    assert main([*RUN, "-k", "2"]) == 0
    before = contents()
    assert main([*RUN[:-1], "-k", "3"]) == 2
    assert "set --overwrite" in capsys.readouterr().err
    assert contents() == before
    assert main([*RUN, "-k", "3"]) == 0
    assert contents()["subtypes.csv"] != before["subtypes.csv"]


def test_the_users_files_and_inputs_stay_whatever_they_are_called(write, cohort):
    markers, clinical = write("mine", "results/markers.csv"), write(cohort[1].to_csv(), "results/clinical_table.csv")
    for _ in range(2):
        assert main([*RUN, "--clinical", str(clinical)]) == 0
    assert (markers.read_text(), clinical.read_text()) == ("mine", cohort[1].to_csv())


@pytest.mark.parametrize("earlier_run", [False, True])
def test_a_foreign_or_edited_file_in_the_way_stops_the_run(earlier_run, write, capsys):
    if earlier_run:
        main(RUN)
    write("mine", "results/dropped.csv")
    before = contents()
    assert main([*RUN, "-k", "2"]) == 2
    assert "dropped.csv', which omicsub has no record of writing" in capsys.readouterr().err
    assert contents() == before


def test_an_earlier_result_that_is_the_input_is_not_replaced(capsys):
    main(RUN)
    assert main([*RUN, "--clinical", "results/subtypes.csv"]) == 2
    assert "Won't replace the input" in capsys.readouterr().err


def test_a_report_leaves_the_run_and_a_new_model_takes_what_came_from_the_old():
    main([*RUN, "-k", "2"])
    run = contents()
    assert main(["report", "--subtypes", "results/subtypes.csv", "--overwrite"]) == 0
    assert main(["predict", *OMIC, "--model", "results/model.omicsub"]) == 0
    assert run.items() < contents().items()
    assert main([*RUN, "-k", "3"]) == 0
    assert contents().keys() == run.keys()
    assert not list(Path("results/report_files").rglob("*.*"))


def test_a_manifest_reaches_nothing_outside_its_folder():
    with ResultsFolder("results", True).writing("run") as scratch:
        (scratch / "a.csv").write_bytes(Path("a.csv").read_bytes())
    manifest = Path("results", MANIFEST)
    manifest.write_text(json.dumps({"../a.csv": json.loads(manifest.read_text())["a.csv"]}))
    with ResultsFolder("results", True).writing("run"):
        pass
    assert Path("a.csv").exists()
