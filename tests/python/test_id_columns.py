"""A row's number is never taken for a patient's, and a minus sign is not a missing value."""

import numpy as np
import pandas as pd
import pytest

from omicsub import InputError, clinical_table, read_clinical
from omicsub.io.covariates import as_covariates
from omicsub.io.inputs import as_assignments, as_clinical

IDS = np.random.default_rng(0).permutation(20) + 1
COUNTED = np.arange(1, 21)


def table(name):
    return pd.DataFrame({name: IDS, "subtype": IDS % 3, "dose": IDS + 0.5})


def assert_joined(found):
    assert (found["dose"].to_numpy() == found.index.astype(int) + 0.5).all()


@pytest.mark.parametrize("name", ["subject", "Patient no", "PatNr", "pid", "Case", "MRN", "study_id", "USUBJID"])
@pytest.mark.parametrize("read", [as_clinical, as_assignments])
def test_row_numbers_give_way_to_a_column_of_ids(name, read, write):
    frame = table(name)
    for rows in (frame, frame.sort_values("dose"), frame.set_axis(COUNTED), frame.set_axis(COUNTED).rename_axis("No.")):
        assert_joined(read(write(rows.to_csv())))
    for rows in (frame, frame.sort_values("dose"), frame[::2]):
        assert_joined(read(rows))


@pytest.mark.parametrize("read", [as_clinical, as_assignments, as_covariates])
@pytest.mark.parametrize(
    ("frame", "rival"),
    [
        (table("subject")[3:], "subject"),
        (table("Tumour").sort_values("dose"), "Tumour"),
        (table("patient_id").assign(sample_id=COUNTED), "patient_id"),
    ],
)
def test_two_sets_of_numbers_are_refused_until_one_is_named(read, frame, rival, write):
    with pytest.raises(InputError, match=f"or by its column '{rival}'"):
        read(frame)
    with pytest.raises(InputError, match="`sample`"):
        read_clinical(path := write(frame.to_csv()))
    for named in (frame.set_index(rival), frame.rename(columns={rival: "sample"}), read_clinical(path, sample=rival)):
        assert_joined(read(named))


@pytest.mark.parametrize("name", [None, "id", "Tumour", "PatNr"])
def test_numbered_ids_stay_ids(name, write):
    frame = table(name).set_index(name).assign(MRN=IDS + 7000000, case=IDS % 2, age=IDS + 40).rename_axis(name)
    assert_joined(as_clinical(frame))
    assert_joined(as_clinical(write(frame.to_csv())))


def test_a_minus_beside_a_plus_is_a_level(write):
    labels = pd.Series(list("ab") * 6, [f"P{n}" for n in range(12)])
    frame = pd.DataFrame({"HER2": ["++", "-", "+"] * 4, "site": ["lung", "-", "skin"] * 4}, labels.index)
    for clinical in (frame, frame.astype("category"), write(frame.to_csv())):
        levels = clinical_table(labels, clinical).groupby("variable")["level"].agg(list)
        assert levels["HER2"] == ["-", "+", "++"]
        assert "-" not in levels["site"]
