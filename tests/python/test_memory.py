"""Large inputs are not held twice, and a MAF is not made dense."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import omicsub
from omicsub import parallel
from omicsub.cohort import containers, rearranging
from omicsub.cohort.alignment import align
from omicsub.cohort.sparse import CentredSparse
from omicsub.integration.prepare import prepare
from omicsub.io.inputs import as_tables


@pytest.mark.parametrize("order", ["C", "F"])
def test_rearranging_in_place_is_indexing(order, monkeypatch):
    monkeypatch.setattr(rearranging, "blocks", lambda length, width: parallel.blocks(length, width, 40))
    rng = np.random.default_rng(0)
    for shape in rng.integers(1, (12, 40), (200, 2)):
        source = np.array(rng.random(shape), np.float32, order=order)
        rows, columns = (rng.permutation(size)[: max(1, size - rng.integers(4))] for size in shape)
        expected, found = source[rows][:, columns], rearranging.rearranged_in_place(source, rows, columns)
        assert np.array_equal(found, expected)
        assert found.flags.c_contiguous
        assert np.shares_memory(found, source)


def test_aligning_overwrites_only_what_was_read_for_it(tmp_path):
    given = omicsub.simulate_cohort(9, (40,))[0]["omic1"].iloc[::-1, ::-1].astype(np.float32)
    given.T.to_csv(tmp_path / "a.csv")
    tables = as_tables({"file": tmp_path / "a.csv", "frame": given}, single_use=True)
    from_file, from_frame = align(tables).omics
    assert np.array_equal(from_file.values, from_frame.values)
    assert np.shares_memory(from_file.values, tables["file"].values)
    assert not np.shares_memory(from_frame.values, tables["frame"].values)


def test_a_large_maf_is_read_sparse_and_gives_the_dense_results(tmp_path, monkeypatch):
    samples, genes = np.random.default_rng(0).integers(30, size=(2, 200))
    maf = pd.DataFrame({"Hugo_Symbol": [f"G{n}" for n in genes], "Tumor_Sample_Barcode": [f"P{n}" for n in samples]})
    maf.assign(Variant_Classification="Missense_Mutation").to_csv(path := tmp_path / "data_mutations.txt", index=False)
    small = omicsub.read_omic(path)
    monkeypatch.setattr(containers, "MOST_DENSE_CALLS", 100)
    large, labels = omicsub.read_omic(path), pd.Series(np.arange(len(small)) % 2, small.index)
    pd.testing.assert_frame_equal(large.sparse.to_dense(), small)
    assert large.attrs == small.attrs
    assert omicsub.read_study(tmp_path)[0]["mutation"].sparse.density == large.sparse.density < 0.3
    assert sparse.issparse(align(as_tables(large.iloc[3:, 3:])).omics[0].values)
    for table in (omicsub.subtype_markers, omicsub.oncoprint_table, omicsub.burden_table):
        pd.testing.assert_frame_equal(table(labels, large), table(labels, small))


def test_choosing_among_a_mafs_repeated_samples_keeps_it_sparse(monkeypatch):
    monkeypatch.setattr("omicsub.cohort.omic.blocks", lambda length, width: parallel.blocks(length, width, 2**16))
    calls = sparse.eye_array(1000, 2000, dtype=np.float32, format="csr")
    table = containers.Table(calls, pd.Index([f"P{n // 2}" for n in range(1000)]), None, kind="mutation")
    tracemalloc.start()
    (omic,) = align({"mutation": table}).omics
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert omic.values.shape == (500, 2000)
    assert peak < 2 * 1000 * 2000


@pytest.mark.parametrize("batches", [1, 2, 12])
@pytest.mark.parametrize("terms", [0, 2])
def test_sparse_calls_lose_batches_and_covariates_as_dense_ones_do(batches, terms):
    rng = np.random.default_rng(0)
    batch, design = rng.integers(batches, size=70), rng.standard_normal((70, terms), np.float32)
    calls = (rng.random((70, 90)) < rng.beta(1, 4, (batches, 90))[batch]).astype(np.float32)
    design[rng.random(design.shape) < 0.1] = np.nan
    adjust = pd.DataFrame(design).rename(columns=str) if terms else None
    thin, full = (
        prepare({"mutation": values}, None, pd.Series(batch), adjust).standardised()
        for values in (sparse.csr_array(calls), calls)
    )
    (scaler,), (found,), (expected,) = thin.scalers, thin.cohort.omics, full.cohort.omics
    assert isinstance(found.values, CentredSparse)
    assert found.values[:] == pytest.approx(expected.values, abs=1e-3)
    assert (np.eye(70) @ found.values) == pytest.approx(found.values @ np.eye(len(scaler.sd)), abs=1e-5)
    for axis in (0, 1):
        assert found.values.sums_of_squares(axis) == pytest.approx((expected.values**2).sum(axis), 1e-3)
    had = rng.random(len(scaler.sd)) < 0.9
    for rescale in (False, True):
        new = np.where(had, calls[:, : len(had)], np.nan)
        centred, deviation = scaler.apply_sparse(sparse.csr_array(np.nan_to_num(new)), design, had, rescale)
        usual = scaler.apply_rescaled(new, design, scaler.transform) if rescale else scaler.apply(new, design)
        assert centred[:] == pytest.approx(new, abs=1e-4)
        assert deviation == pytest.approx(usual, 1e-4)
