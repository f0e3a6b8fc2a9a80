import numpy as np
import pandas as pd
import pytest

import omicsub


def test_flows_are_the_cross_table_and_fill_each_stack():
    random = np.random.default_rng(0)
    ids = [f"p{number}" for number in range(80)]
    first, second = pd.Series(random.integers(1, 4, 80), ids), pd.Series(random.choice(list("xyz"), 80), ids)
    table = omicsub.agreement_table({"n": first, "flow": second[:9:-1]})
    wide = table.fillna("none").pivot(index=["flow", "n"], columns="labeling", values="subtype")
    expected = pd.crosstab(first.astype(str), second[10:].reindex(ids).fillna("none"))
    assert [expected.loc[row["n"], row["flow"]] for _, row in wide.iterrows()] == [n for _, n in wide.index]
    for _, stack in table.groupby("labeling"):
        assert [*stack["start"], 80] == [0, *stack["end"]]
        assert stack["subtype"].dropna().is_monotonic_increasing


def test_one_labeling_is_refused():
    with pytest.raises(omicsub.InputError, match="two or more"):
        omicsub.agreement_table({"a": [1, 2]})
