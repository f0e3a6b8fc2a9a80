from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import omicsub

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
REFERENCE = Path(__file__).with_name("reference")


@pytest.fixture(scope="session")
def cohort():
    """Three well-separated planted subtypes: the omics, and the clinical table with the truth."""
    return omicsub.simulate_cohort(60, (150, 80), 3, effect=2.5)


@pytest.fixture(scope="session")
def acc():
    return omicsub.example_cohort()


@pytest.fixture(scope="session", params=["SMMSN", "SubtypeWGME", "FusedGraph", "SNF", "NEMO"])
def fitted(request, cohort):
    return getattr(omicsub, request.param)(3).fit(cohort[0])


@pytest.fixture(params=["SMMSN", "SubtypeWGME"])
def deep(request):
    return getattr(omicsub, request.param)


@pytest.fixture
def brief_training(monkeypatch):
    """A few steps of each phase, for tests of the interface, which don't ask what the networks learn."""
    from omicsub.models.smmsn import settings as smmsn
    from omicsub.models.wgme import settings as wgme

    brief = replace(smmsn.PRESETS["default"], pretraining_steps=3, guided_steps=5, free_steps=5)
    monkeypatch.setitem(smmsn.PRESETS, "default", brief)
    monkeypatch.setitem(wgme.PRESETS, "default", replace(wgme.PRESETS["default"], most_steps=10))


@pytest.fixture(scope="session")
def reference():
    """R's outputs, and the inputs that they were made from."""
    return {path.stem: pd.read_csv(path, index_col=0) for path in REFERENCE.glob("*.csv")}


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
