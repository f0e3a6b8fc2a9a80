"""The bundled Hallmark gene sets of MSigDB."""

from pathlib import Path

HALLMARK = Path(__file__).parents[1] / "data" / "hallmark" / "hallmark.v7.0.symbols.gmt"


def pathway_label(name: object) -> str:
    """A set's name in a figure or a sentence."""
    text = str(name)
    return text.removeprefix("HALLMARK_").replace("_", " ") if text.startswith("HALLMARK_") else text
