import pytest

from omicsub import InputError, limits

MB = 2**20
V1, V2 = ("memory.limit_in_bytes", "memory.usage_in_bytes"), ("memory.max", "memory.current")


@pytest.fixture
def cgroups(write, tmp_path, monkeypatch):
    def cgroups(own, files, groups):
        monkeypatch.setattr(limits, "OWN_CGROUPS", write(own, "own"))
        monkeypatch.setattr(limits, "CGROUP_ROOT", tmp_path)
        for group, values in groups.items():
            for name, value in zip((*files, "memory.stat"), values, strict=False):
                write(f"{value}\n", f"{group}/{name}")

    return cgroups


@pytest.mark.parametrize(
    ("own", "files", "groups"),
    [
        pytest.param("0::/\n", V2, {".": (100 * MB, 30 * MB)}, id="Docker, v2"),
        pytest.param("4:memory:/docker/abc\n0::/\n", V1, {"memory": (100 * MB, 30 * MB)}, id="Docker, v1"),
        pytest.param("0::/job/step\n", V2, {"job": (100 * MB, 30 * MB), "job/step": ("max", MB)}, id="SLURM, v2"),
        pytest.param(
            "5:cpu,cpuacct:/\n4:memory:/job/step\n",
            V1,
            {
                "memory/job": (100 * MB, 90 * MB, f"active_file 0\ntotal_active_file {60 * MB}"),
                "memory/job/step": (2**63, 0),
            },
            id="SLURM, v1, with cached files",
        ),
        pytest.param("0::/\n", V2, {".": (100 * MB, 90 * MB, f"anon 5\ninactive_file {60 * MB}")}, id="cached files"),
    ],
)
def test_the_tightest_cgroup_limits_memory(cgroups, own, files, groups):
    cgroups(own, files, groups)
    assert limits.available_memory() == 70 * MB
    with pytest.raises(InputError, match=r"The omic needs about 0\.5 GB of memory, but 0\.1 GB are free"):
        limits.check_memory("The omic", 512 * MB)


def test_without_a_limit_the_machines_memory_counts(cgroups):
    cgroups("0::/user\n", V2, {"user": ("max", MB)})
    assert limits.available_memory() == pytest.approx(limits.psutil.virtual_memory().available, rel=0.5)
