import numpy as np
import pandas as pd
import pytest

from omicsub.clinical.survival import find_survival
from omicsub.evidence.survival.cox import fit_cox
from omicsub.evidence.survival.two_groups import two_groups


@pytest.mark.parametrize(("distinct_times", "strata"), [(1000, None), (5, None), (8, "site")])
def test_the_hazard_ratio_is_that_of_lifelines(distinct_times, strata):
    rng = np.random.default_rng(distinct_times)
    exposed = rng.random(70) < 0.3
    time = 1 + rng.integers(distinct_times, size=70) // (1 + exposed)
    table = pd.DataFrame({"time": time, "event": rng.integers(2, size=70), "site": rng.choice(list("abc"), 70)})
    survival = find_survival(table, None, "time", "event", None, None, strata)
    found, columns = two_groups(survival, exposed, 0, 10), ["hazard_ratio", "lower", "upper"]
    expected = fit_cox(survival, pd.DataFrame({"exposed": exposed})).terms.loc[0, columns]
    assert [found[name] for name in columns] == pytest.approx(expected.tolist(), rel=1e-6)
