"""One colour for each subtype."""

from __future__ import annotations

from collections.abc import Iterable
from colorsys import hls_to_rgb
from typing import Any

import pandas as pd

Colours = dict[Any, str]
# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
OKABE_ITO = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#F0E442")


def subtype_colours(labels: Iterable[Any]) -> Colours:
    """No palette is safe past eight subtypes; further ones are spread around the colour wheel."""
    subtypes = pd.Categorical(labels).remove_unused_categories().categories
    stored = getattr(labels, "attrs", {}).get("colours", {})  # from name_subtypes()
    if len(subtypes) and subtypes.isin(list(stored)).all():
        return {name: colour for name, colour in stored.items() if name in subtypes}
    further = (hls_to_rgb(n * 0.618 % 1, (0.35, 0.7)[n % 2], 0.55) for n in range(len(subtypes)))
    hexadecimal = ["#" + "".join(f"{round(255 * channel):02X}" for channel in rgb) for rgb in further]
    return dict(zip(subtypes, [*OKABE_ITO, *hexadecimal], strict=False))
