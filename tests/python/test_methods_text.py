import pytest

from omicsub import NEMO, FusedGraph, InputError, methods_text
from omicsub.models.registry import from_bytes


def test_the_text_names_the_steps_that_were_taken_and_survives_the_model_file(fitted):
    text = methods_text(fitted)
    assert text.startswith("60 patients were divided into 3 subtypes")
    assert "Omic omic1 (continuous values; 150 of 150 features in 60 patients): " in text
    assert "spectral clustering" in text
    assert "was set beforehand" in text
    assert ("cross-omic weights" in text) == ("fused graph was partitioned" in text) == hasattr(fitted, "omic_weights_")
    assert ("seed 0" in text) == (fitted.method in ("smmsn", "wgme"))
    assert methods_text(from_bytes(fitted.to_bytes())) == text


def test_a_chosen_k_and_a_lone_omic_are_described_as_such(cohort):
    text = methods_text(FusedGraph().fit(cohort[0]["omic1"]))
    assert "The number of subtypes, 3, had the largest product of eigengap and stability from 2 to 8." in text
    assert "beforehand" not in text
    assert "cross-omic" not in text


def test_a_seed_that_was_drawn_is_recorded(deep, cohort):
    model = deep(3, n_restarts=1, random_state=None).fit(cohort[0])
    [seed] = {step.settings["seed"] for step in model.record_.steps if "seed" in step.settings}
    assert deep(3, n_restarts=1, random_state=seed).fit(cohort[0]).assignments_.equals(model.assignments_)


def test_labels_and_unfitted_models_have_no_methods(cohort):
    for given in (cohort[1]["subtype"], NEMO(3)):
        with pytest.raises(InputError, match="fitted models"):
            methods_text(given)
