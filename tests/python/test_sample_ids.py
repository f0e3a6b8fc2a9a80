import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from omicsub import InputError, add_subtypes
from omicsub.cohort.alignment import align
from omicsub.cohort.sample_ids import match_ids
from omicsub.io.inputs import as_tables


def match(ids, reference):
    return match_ids(pd.Index(ids), pd.Index(reference), "ours", "theirs").tolist()


def cohort_of(**samples):
    return align(as_tables({n: pd.DataFrame(np.eye(len(ids), 2), ids, [n, n * 2]) for n, ids in samples.items()}))


def test_punctuation_case_and_make_names_do_not_part_a_patient():
    typed = ["12-B", "a 7", "K_01", "P9", "1-11", "other"]
    assert match(["X12.B", "a.7", "k01", "P9", "X1.11", "11.1"], typed) == [*typed[:5], "11.1"]
    assert match(["1e+05", "1e5"], [100000]) == ["100000", "1e5"]


def test_names_that_one_table_tells_apart_are_not_merged():
    assert match(["A-1", "A.1"], ["A.1", "B"]) == ["A-1", "A.1"]
    with pytest.raises(InputError, match=r"between 'A\.1' in ours and 'A-1', 'A_1' in theirs"):
        match(["A.1"], ["A-1", "A_1"])


@pytest.mark.parametrize("spelling", ["K{}", "K{:02}_RNA", "rna-K{:02}", "Kidney {:02}", "K{:02}-01", "{}"])
def test_names_that_only_look_alike_are_refused_with_both_spellings(spelling):
    ours = [spelling.format(n) for n in range(1, 7)] + ["K20", "K21"]
    with pytest.raises(InputError, match=rf"only 2 patients in common.*'{ours[0]}'.* in ours, and 'K01'"):
        match(ours, [f"K{n:02}" for n in [*range(1, 7), 20, 21]])


@given(st.sampled_from(["P{}", "{}", "C3L-{:05}", "TCGA-A2-{:04}", "s{}_T"]), st.integers(0, 99))
def test_cohorts_that_merely_overlap_are_left_alone(spelling, seed):
    rng = np.random.default_rng(seed)
    ours, theirs = ([spelling.format(n) for n in rng.choice(150, 60, replace=False)] for _ in range(2))
    assert match(ours, theirs) == ours


def test_omics_and_batches_meet_under_the_original_spelling():
    typed = ["10-A", "11-A", "P1"]
    cohort = cohort_of(a=["X10.A", "X11.A", "P1"], b=typed)
    assert cohort.names.tolist() == typed
    assert cohort.per_patient("batch", {"X11.A": 2, "X10.A": 1, "P1": 3}).tolist() == [1, 2, 3]


def test_a_position_is_never_matched_as_a_name():
    with pytest.raises(InputError, match="patients of batch have no names"):
        cohort_of(a=["1", "2", "3"]).per_patient("batch", [5, 6, 7, 8])
    with pytest.raises(InputError, match="patients of batch have no names"):
        cohort_of(a=["2", "0", "1"]).per_patient("batch", [5, 6, 7])
    with pytest.raises(InputError, match="patients of the samples have no names"):
        add_subtypes(anndata.AnnData(np.eye(3)), {"1": "a", "2": "b", "3": "a"})
    assert align(as_tables(np.eye(3))).per_patient("batch", [5, 6, 7]).tolist() == [5, 6, 7]


def test_target_barcodes_and_the_sample_types_of_blood_cancers():
    rna = ["TARGET-10-PAAAAA-04A-01R", "TARGET-10-PAAAAA-09A-01R", "TARGET-10-PAAAAB-40A", "TARGET-10-PAAAAC-14A"]
    cohort = cohort_of(a=rna, b=["TARGET.10.PAAAAA.03A.01D", "TARGET-10-PAAAAB"])
    assert cohort.names.tolist() == ["TARGET-10-PAAAAA", "TARGET-10-PAAAAB"]
    assert cohort.omics[0].typed.tolist() == rna[1:3]
