"""The files that a report can have beside its page, so that a new report leaves none of an old one's behind."""

TABLES = (
    "biomarkers choice_of_k clinical_association clinical_table comparison dropped embedding hazard_ratios losses "
    "markers omic_importance pairwise_survival pathways preprocessing region_importance subtypes survival_curves "
    "survival_summary survival_test treatment_response"
)
FIGURES = (
    "agreement biomarkers choice_of_k consensus embedding hazard_ratios latent losses markers omic_importance omics "
    "oncoprint pathways region_importance silhouette survival"
)
REPORT_FILES = [
    *(f"{name}.csv" for name in TABLES.split()),
    *(f"figures/{name}.{suffix}" for name in FIGURES.split() for suffix in ("png", "pdf")),
]
