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
    assert loaded.record_ == fitted.record_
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


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("v2-*.omicsub")), ids=lambda path: path.stem)
def test_version_2_files_still_give_their_answers(path):
    omics = {omic: omicsub.read_omic(FIXTURES / f"{omic}.csv") for omic in ("rna", "mutation")}
    answers = pd.read_csv(FIXTURES / "v2-answers.csv", index_col="sample", dtype={"subtype": "string"})
    expected = (
        answers[answers["model"] == path.stem.removeprefix("v2-")].drop(columns="model").dropna(axis=1, how="all")
    )
    assigned = omicsub.load(path).assign(omics).astype({"subtype": "string"})
    pd.testing.assert_frame_equal(assigned, expected, atol=1e-3, check_like=True, check_dtype=False)


def test_a_version_1_file_gets_its_record_and_can_be_saved_again(tmp_path):
    old = omicsub.load(FIXTURES / "v1-smmsn.omicsub")
    assert old.record_.kinds == {"mutation": "mutation", "rna": "counts"}
    assert [omic.batches for omic in old.record_.omics] == [2, 2]
    assert "2 SMMSN networks" in omicsub.methods_text(old)
    old.save(tmp_path / "again")
    new, omics = omicsub.load(tmp_path / "again"), {"rna": omicsub.read_omic(FIXTURES / "rna.csv")}
    assert new.record_ == old.record_
    pd.testing.assert_frame_equal(new.assign(omics), old.assign(omics))


def test_any_damaged_block_fails_the_checksum(fitted, write):
    content = fitted.to_bytes()
    for start in (len(content) // 2, len(content) - 300):
        with pytest.raises(InputError, match="does not match its checksum"):
            omicsub.load(write(content[:start] + bytes(200) + content[start + 200 :]))


@pytest.mark.parametrize("name", ["smmsn", "wgme", "nemo"])
def test_version_1_files_whose_shapes_disagree_are_refused(name, tmp_path):
    arrays = load_file(FIXTURES / f"v1-{name}.omicsub")
    largest = max(arrays.keys() - {"json"}, key=lambda key: arrays[key].size)
    header = {"format": "omicsub", "version": "1", "written_by": "0.1.0"}
    for key in ("2", largest):
        save_file(arrays | {key: arrays[key][..., 1:].copy()}, tmp_path / "model", header)
        with pytest.raises(InputError, match="damaged"):
            omicsub.load(tmp_path / "model")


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
