"""Each figure of the report, drawn from the tidy tables that the other functions return.

Every function returns its matplotlib figure; those with a single panel draw into `ax` if given one.
`colours` maps each subtype to a colour, and keeps it the same across tables that lack some subtype.
"""

from omicsub.figures.alterations import plot_burden, plot_copy_number, plot_oncoprint
from omicsub.figures.bars import plot_agreement, plot_importance, plot_k_evidence, plot_losses
from omicsub.figures.explanation import plot_explanation
from omicsub.figures.features import plot_markers, plot_omics
from omicsub.figures.panel import plot_panel
from omicsub.figures.pathways import plot_gsea, plot_pathways
from omicsub.figures.patients import plot_consensus, plot_embedding, plot_latent, plot_silhouette
from omicsub.figures.survival import plot_biomarkers, plot_hazards, plot_survival
from omicsub.figures.validation import plot_validation

__all__ = [
    "plot_agreement",
    "plot_biomarkers",
    "plot_burden",
    "plot_consensus",
    "plot_copy_number",
    "plot_embedding",
    "plot_explanation",
    "plot_gsea",
    "plot_hazards",
    "plot_importance",
    "plot_k_evidence",
    "plot_latent",
    "plot_losses",
    "plot_markers",
    "plot_omics",
    "plot_oncoprint",
    "plot_panel",
    "plot_pathways",
    "plot_silhouette",
    "plot_survival",
    "plot_validation",
]
