import threading
import time
from dataclasses import replace

import distributed
import pandas as pd
import psutil
import pytest
from sklearn.metrics import adjusted_rand_score as ari

from omicsub import NEMO, InputError, benchmark_methods, simulate_cohort, sweep
from omicsub.io.inputs import as_tables
from omicsub.sweeps import runner
from omicsub.sweeps.checkpoints import checkpoint_files, read_checkpoint
from omicsub.sweeps.task import Inputs, Task

GRID = {"k": [2, 3], "methods": ["nemo", "mcca"], "resamples": 2}


@pytest.fixture(scope="module")
def cohorts(cohort, acc):
    return {"planted": cohort[0], "acc": {name: acc[0][name] for name in ("mrna", "mutation")}}


@pytest.fixture(scope="module")
def serial(cohorts):
    return sweep(cohorts, **GRID)


def test_a_sweep_holds_every_combination(serial, cohort):
    sizes = serial.groupby(["cohort", "resample", "method", "k"]).size()
    assert len(sizes) == 24
    assert (set(sizes["planted", 0]), set(sizes["planted", 1])) == ({60}, {48})
    whole = serial.query("cohort == 'planted' and method == 'nemo' and k == 3 and resample == 0")
    assert whole["subtype"].tolist() == NEMO(3).fit(cohort[0]).labels_.tolist()


def test_processes_give_the_serial_result(cohorts, serial):
    pd.testing.assert_frame_equal(sweep(cohorts, n_jobs=2, **GRID), serial)


def test_an_interrupted_sweep_resumes_but_changed_data_start_again(cohorts, serial, tmp_path, monkeypatch):
    real, done = runner.run, []

    def counted(task, tables):
        done.append(task)
        if len(done) == 10:
            raise KeyboardInterrupt
        return real(task, tables)

    monkeypatch.setattr(runner, "run", counted)
    with pytest.raises(KeyboardInterrupt):
        sweep(cohorts, checkpoint=tmp_path, **GRID)
    pd.testing.assert_frame_equal(sweep(cohorts, checkpoint=tmp_path, **GRID), serial)
    assert len(done) == 25
    sweep(cohorts | {"planted": {"omic1": cohorts["planted"]["omic1"]}}, checkpoint=tmp_path, **GRID)
    assert len(done) == 37


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda text: text[:50],
        lambda _: b"[]",
        lambda _: b"\xff",
        lambda text: text.replace(b"2,", b"1,"),
    ],
)
def test_a_damaged_checkpoint_is_refitted(damage, cohort, tmp_path):
    first = sweep({"a": cohort[0]}, 3, "mcca", checkpoint=tmp_path)
    [file] = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    pd.testing.assert_frame_equal(sweep({"a": cohort[0]}, 3, "mcca", checkpoint=tmp_path), first)
    assert read_checkpoint(file)["subtypes"] == first["subtype"].tolist()


@pytest.mark.filterwarnings("ignore")
def test_a_cluster_gives_the_serial_result_though_a_worker_is_killed(cohorts, tmp_path):
    grid = GRID | {"methods": ["smmsn", "nemo"], "k": 3, "resamples": 1}
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        victim, finished_by_then = psutil.Process(cluster.workers[0].pid), []

        def kill_after_the_first_result():
            while not (finished := list(tmp_path.glob("*.json"))):
                time.sleep(0.005)
            victim.kill()
            finished_by_then.append(len(finished))

        threading.Thread(target=kill_after_the_first_result, daemon=True).start()
        spread = sweep(cohorts, scheduler=cluster.scheduler_address, checkpoint=tmp_path, **grid)
    assert finished_by_then[0] < 8
    pd.testing.assert_frame_equal(spread, sweep(cohorts, **grid))


@pytest.fixture(scope="module")
def batched():
    """Two subtypes under a larger shift between two batches."""
    omics, clinical = simulate_cohort(48, (100, 80), 2, effect=3)
    batch = pd.Series([0, 1] * 24, clinical.index)
    return {name: omic.add(6 * batch, axis=0) for name, omic in omics.items()}, batch, clinical["subtype"]


@pytest.mark.parametrize("method", ["graph", "snf", "mcca"])
def test_a_batch_is_taken_out_of_the_cohorts_that_have_one(method, batched):
    omics, batch, truth = batched
    labels = sweep({"a": omics, "b": omics}, 2, method, batch={"a": batch}).groupby("cohort")["subtype"]
    assert (ari(labels.get_group("a"), truth), ari(labels.get_group("b"), batch)) == (1, 1)


def test_a_benchmark_takes_batch_and_kinds_to_each_omic_alone(batched):
    omics, batch, truth = batched
    table = benchmark_methods(omics, 2, methods="mcca", batch=batch, kinds={"omic1": "continuous"}, known=truth)
    assert table["ari_known"].tolist() == [1, 1, 1]
    table = benchmark_methods(omics, 2, methods="mcca", kinds={"omic1": "beta"})
    assert table["note"].str.contains("beta").tolist() == [True, True, False]


def test_all_that_decides_a_result_names_its_checkpoint(batched):
    omics, batch, _ = batched
    tables = as_tables(omics)
    task, plain = Task("a", "smmsn", 2, 0, 0, "cpu"), Inputs(tables, {}, None)
    changes = [{"aliquots": batch.index + "-01"}, {"kind": "continuous"}]
    cases = [
        (task, plain),
        (replace(task, device="cuda"), plain),
        (task, replace(plain, kinds={"omic1": "as_is"})),
        *((task, replace(plain, batch=own)) for own in (batch, batch.sort_values().set_axis(batch.index))),
        *((task, replace(plain, tables=tables | {"omic1": replace(tables["omic1"], **new)})) for new in changes),
    ]
    assert len({checkpoint_files(".", [task], {"a": inputs})[task] for task, inputs in cases}) == len(cases)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": {"rna": "counts"}}, "kinds names 'rna'"),
        ({"batch": {"patient01": "x"}}, "batch has no value for"),
        ({"batch": {"b": {"patient01": "x"}}}, "A cohort in `batch` must be one of 'a'"),
        ({"device": "cuda"}, "none of these methods trains a network"),
        ({"device": "cuda:99", "methods": "smmsn"}, "CUDA GPUs"),
        ({"n_jobs": 2, "scheduler": "unused"}, "leave out the number of jobs"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(options, message, cohort):
    with pytest.raises(InputError, match=message):
        sweep({"a": cohort[0]}, 3, **{"methods": "nemo"} | options)


def test_bad_sweeps_are_refused_before_any_fit(cohort):
    with pytest.raises(InputError, match="method must be one of"):
        sweep({"a": cohort[0]}, 3, "kmeans")
    with pytest.raises(InputError, match="each cohort's omics under its name"):
        sweep(cohort[0], 3)
