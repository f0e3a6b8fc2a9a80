from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file, save_file

import omicsub
from omicsub import InputError

FIXTURES = Path(__file__).with_name("fixtures")
# Their stored SNF and NEMO probabilities came from a twin in mutations alone, a fault that the changelog names.
OUTVOTED = [f"patient{number:02}" for number in (3, 12, 13, 14, 23, 27, 36, 39, 53)]


def test_a_saved_model_assigns_as_before_and_names_nobody(fitted, cohort, tmp_path):
    fitted.save(path := tmp_path / "model.omicsub")
    loaded = omicsub.load(path)
    assert type(loaded) is type(fitted)
    assert loaded.get_params() == fitted.get_params()
    pd.testing.assert_frame_equal(loaded.assign(cohort[0]), fitted.assign(cohort[0]))
    assert not any(name.encode() in path.read_bytes() for name in cohort[1].index)
    assert [file.name for file in tmp_path.iterdir()] == ["model.omicsub"]


def test_a_file_is_replaced_only_when_asked(fitted, write):
    path = write("precious")
    with pytest.raises(InputError, match="Won't replace"):
        fitted.save(path)
    assert path.read_text() == "precious"
    fitted.save(path, overwrite=True)
    assert omicsub.load(path).n_clusters_ == 3


@pytest.mark.parametrize("name", ["smmsn", "wgme", "wgme-dense", "snf", "nemo"])
def test_version_1_files_still_give_their_answers(name):
    omics = {omic: omicsub.read_omic(FIXTURES / f"{omic}.csv") for omic in ("rna", "mutation")}
    expected = (
        pd.read_csv(FIXTURES / "v1-answers.csv", index_col="sample").query("model == @name").drop(columns="model")
    )
    assigned = omicsub.load(FIXTURES / f"v1-{name}.omicsub").assign(omics)
    assert assigned["subtype"].tolist() == expected["subtype"].tolist()
    corrected = OUTVOTED if name in ("snf", "nemo") else []
    pd.testing.assert_frame_equal(assigned.drop(corrected), expected.drop(corrected), atol=1e-3, check_index_type=False)


def test_cut_newer_and_foreign_files_are_refused(write, tmp_path):
    original = FIXTURES / "v1-nemo.omicsub"
    for content in (original.read_bytes()[:-50], b"", b"\x80\x04not a pickle either"):
        with pytest.raises(InputError, match="cut short, damaged or not an omicsub model"):
            omicsub.load(write(content))
    save_file(load_file(original), tmp_path / "newer", {"format": "omicsub", "version": "3"})
    with pytest.raises(InputError, match=r"format version 3.*upgrade omicsub"):
        omicsub.load(tmp_path / "newer")
    save_file({"weights": np.zeros(3)}, tmp_path / "foreign")
    with pytest.raises(InputError, match="not an omicsub model"):
        omicsub.load(tmp_path / "foreign")
