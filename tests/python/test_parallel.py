import threading

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_info, threadpool_limits

import omicsub
from omicsub.integration.prepare import prepare
from omicsub.parallel import in_parallel


def test_threads_keep_to_the_callers_limit_and_leave_it_as_it_was():
    with threadpool_limits(1):
        assert set(in_parallel(lambda _: threading.get_ident(), range(4))) == {threading.get_ident()}
    with threadpool_limits(2), np.errstate(divide="ignore"):
        before = threadpool_info()
        assert in_parallel(lambda number: 1 / np.float64(number), range(3)) == [np.inf, 1, 0.5]
        assert threadpool_info() == before


def test_the_number_of_threads_changes_no_result():
    omics, clinical = omicsub.simulate_cohort(60, (40_000,))
    counts = np.exp(omics["omic1"] + 4).round().mask(lambda values: values == 50)
    results = []
    for threads in (1, 3):
        with threadpool_limits(threads):
            cohort = prepare(counts).standardised().cohort
            results.append((cohort.omics[0].values, omicsub.survival_test(clinical["subtype"], clinical)))
    np.testing.assert_array_equal(results[0][0], results[1][0])
    pd.testing.assert_frame_equal(results[0][1], results[1][1])


def test_a_small_fit_keeps_the_libraries_to_one_thread_and_then_gives_the_others_back(cohort, monkeypatch):
    def counts():
        return {torch.get_num_threads(), *(library["num_threads"] for library in threadpool_info())}

    seen, train = [], omicsub.SMMSN._train
    monkeypatch.setattr(omicsub.SMMSN, "_train", lambda *arguments: seen.append(counts()) or train(*arguments))
    with threadpool_limits(2):
        before = counts()
        omicsub.SMMSN(3, n_restarts=1).fit(cohort[0])
        assert (seen, counts()) == ([{1}], before)
        assert 2 in before
