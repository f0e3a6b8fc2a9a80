"""What the rows and columns that are neither patients nor features are called.

In these patterns an underscore stands for any punctuation or none, and case does not count.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from pyarrow import compute

from omicsub.spelling import SUMMARIES

PATIENT_ID = r"(patient|subject|donor|case|sample|participant)s?_(id|name|barcode)?|barcode|bcr_patient_barcode"
SUMMARY = "|".join(SUMMARIES).replace(" ", "_")
ROW_NUMBER = r"unnamed_0|\.\.\.1"  # as pandas and readr call a column without a name
FEATURE_ID = (
    r"(gene|feature|probe|probe_set|transcript|protein|peptide|mirna|cpg|metabolite|ensembl_(gene)?|entrez_(gene)?)s?"
    r"_(id|name|symbol|group)?s?|(hugo|hgnc)_(symbol|id)|symbol|name|accession|id_ref|ilmn_id"
)
# The GDC's and Xena's tables, and GEO's channels, add these to a field's name.
QUALIFIER = r"^(demographic|diagnoses|follow_ups)\.|\.(demographic|diagnoses|follow_ups)$|[:.]ch1$"
CHROMOSOME = r"#?(chr|chrom|chromosome|seqnames)"
ANNOTATION = (
    r"entrez_(gene)?_(id)?|(hugo|hgnc)_(symbol|id)|symbol|name|description|cytoband|biotype"
    r"|(gene|locus|probe|transcript|ensembl_(gene)?)_(id|name|symbol|type|biotype|length)s?"
    rf"|{CHROMOSOME}|(loc|gene|tx|chrom)?_(start|end|stop)_(pos|position|bp)?|strand|position|pos"
    r"|(eff|effective|exon|exonic|sequence)?_length|width|(percent|percentage)_(gene)?_gc_(content)?"
    r"|gc_(content|percent|pct)|gweight|genomic_coordinate|map_info|composite_element_ref|entity_stable_id"
    r"|(phospho)?_site|residue"
)
_P_VALUE = r"(adj|adjusted|detection|residual)?_[pq]_val(ue)?s?|detection_p?|p_adj(ust(ed)?)?|fdr"
_SIGNAL = r"(un)?methylated_(signal|intensity)|signal_[ab]|bead_stderr|avg_nbeads"
STATISTIC = (
    rf"(.*[^a-z0-9])?({_P_VALUE}|{_SIGNAL})(\.\d+|[^a-z0-9]+[a-z].*)?|(log2?)?_fold_change|log2?_(fc|ratio|cpm)"
    r"|base_mean|ave_expr|lfc_se|stat(istic)?|score|median|variance|std_(dev|err)|peptides|unique_peptides"
    r"|mol_weight_(kda)?|num_(mark|probes)|seg(ment)?_mean|qual"
)
SHORT_STATISTIC = r"t|b|f|z|se|sd|cv|fc|lr"  # these could be initials too
# Words that make a name the description of a column, as in "# Peptides", "MW [kDa]" or "N.Sequences".
DESCRIPTIVE = (
    "counts?|number|num|length|weight|kda|calc|coverage|sequences?|peptides?|psms?|aas|spectra|proteins?|genes?|probes?"
    "|score|prob(ability)?|intensity|ratio|percent|pct|mean|median|average|avg|stdev|variance|missing(ness)?"
)
# Of several columns for each sample, the one that is read: best first.
MEASURES = (
    "normali[sz]ed_counts?",
    "reads_per_million_mirna_mapped",
    "avg_beta",
    "beta_value",
    "(max)?_lfq_intensity",
    "reporter_intensity_corrected",
    "avg_signal",
    "rpkm",
    "(raw|read|expected|est)?_counts?",
    "tpm",
    "fpkm",
    "intensity",
    "ibaq",
    "abundances?_normali[sz]ed|normali[sz]ed_abundances?",
    "abundances?",
)
# With these, an affix is a measure too, though not one to choose.
OTHER_MEASURE = "length|signal(_[ab])?|ratio|area|peptides|psms?|coverage|quantity|reads|cpm|rpm|vst|rlog|z_score"
MEASURE_QUALIFIER = (
    "raw|unique|total|razor|spectral|normali[sz]ed|scaled|grouped|corrected|effective|sequence|log2|log10|log"
    "|(un)?methylated"
)
# The columns of a file that holds a single sample.
ONE_SAMPLE = "|".join(MEASURES) + (
    r"|((tpm|fpkm|fpkm_uq)_)?unstranded|stranded_(first|second)|num_reads|(min|max)?_copy_number|scaled_estimate|value"
)
COUNTER = (
    r"x?_(no_feature|too_low_aqual|not_aligned|alignment_not_unique|ambiguous)|n_(unmapped|multimapping|no_feature"
    r"|ambiguous)|unassigned_[a-z]+"
)
# The endpoints that can be asked for by their abbreviation.
ENDPOINT_NAMES = {
    "OS": "os|overall_survival",
    "PFS": "pfs|progress(ion)?_free_(survival)?",
    "DFS": "dfs|disease_free_(survival)?",
    "DSS": "dss|disease_specific_(survival)?",
    "PFI": "pfi|progression_free_interval",
    "DFI": "dfi|disease_free_interval",
    "RFS": "rfs|(relapse|recurrence)_free_(survival)?",
    "EFS": "efs|event_free_(survival)?",
}
OTHER_ENDPOINT = (
    r"dmfs|drfs|lrfs|lrrfs|idfs|ddfs|bcrfs|bcss|drfi|bcfi|ttp|ttft|ttnt|(breast)?_(cancer|cause)_specific_(survival)?"
    r"|(distant|local|loco_regional|invasive|biochemical)?_(progress(ion)?|disease|relapse|recurrence|event|metastas[ie]s"
    r"|failure|treatment)_free_(survival|interval)?"
)
ANY_SURVIVAL = "surv(ival)?|follow_up"
TIME_UNITS = {
    "hours": "hours?|hrs?",
    "days": "days?",
    "weeks": "weeks?|wks?",
    "months": "months?|mos?|mons?",
    "years": "years?|yrs?",
}
STATUS = "status|event|stat|ind|indicator"
DEATH = "death|dead|died|deceased"
_ENDPOINT = "|".join([*ENDPOINT_NAMES.values(), OTHER_ENDPOINT, ANY_SURVIVAL])
_UNIT = "|".join(TIME_UNITS.values())
_HORIZON = rf"(\d+|one|two|three|five|ten)_({_UNIT}|y)"
_EVENT = (
    rf"event|(vital|fu)_status|fustat|cens(or(ed|ing)?)?|cnsr|{DEATH}|alive|progress(ion|ed)"
    r"|(distant|local|loco_regional|biochemical)?_(relapsed?|recurrence|recurred)"
)
_RESPONSE = (
    r"(best|treatment|therapy)?_(overall|clinical|pathologic(al)?)?_(complete)?_response|responder"
    r"|(primary)?_(treatment|therapy)?_outcome"
)
_DETAIL = rf"time|in|at|{_UNIT}|units?|{_HORIZON}|{STATUS}|{_EVENT}|cdr"
_AWAITED = rf"{_EVENT}|last|follow_up|metasta|response|remission|resistance|failure|treatment|new_tumou?r"


def _outcome(endpoint: str) -> str:
    return (
        rf"(x?{_HORIZON}_)?({endpoint}|([a-z]+\.)?({_EVENT})|{_RESPONSE})(_({_DETAIL}))*|fu(_({_DETAIL}))+"
        rf"|(time|{_UNIT}|{STATUS}|{_EVENT})_(of)?_({endpoint}|fu)|[et][^a-z0-9]+({endpoint})|_status(_(at)?_{_HORIZON})?"
        rf"|([a-z]+\.)?(time|{_UNIT})_to_.*({_AWAITED}).*|time(_(in)?_({_UNIT}))?(_units?)?|_(days|weeks|months|years)"
        r"|last_contact_days_to|death_days_to|(age_at|cause_of|date_of|year_of)_death|last_follow_up"
    )


OUTCOME = _outcome(_ENDPOINT)
# Among features, these few may be a gene, a codon or a metabolite.
OUTCOME_IF_CLINICAL = _outcome(f"{_ENDPOINT}|ttr|ttt|ttf|css|mfs|rfi|pcr")
CLINICAL = (
    r"age_(at_.*|(in)?_years|group)|(diagnosis|patient)_age|year_of_(birth|diagnosis)|gender|ethnicity"
    r"|(ajcc)?_(pathologic(al)?|clinical)?_(tumou?r)?_(stage|grade)|(tumou?r)?_purity|batch_(id|number)?|plate_(id)?"
    r"|(pam50|molecular|published)?_subtype|cluster|label|class|group|condition|treatment|histology|smoking_(status)?"
    r"|sample_type|cancer_type|diagnosis|.*:ch1"
    rf"|(\w+:)?([a-z]+\._status|([a-z]+\.)?(time|{_UNIT})_to_[a-z].*|_(in)?_(day|week|month|year)s?)"
)
CLINICAL_OR_GENE = r"age|sex|time|race|bmi|efs"  # in capitals, these are also the names of genes and proteins


def spelt_freely(pattern: str) -> str:
    return pattern.replace("_", "[^a-z0-9]*")


def unpunctuated(pattern: str) -> str:
    """For names that have been reduced to letters and digits."""
    return pattern.replace("_", "")


def called(names: Sequence[str] | pa.Array, pattern: str) -> np.ndarray:
    """Which of the names match the whole pattern."""
    whole = spelt_freely(rf"^\s*(?:{pattern})[\s)\]]*$")
    texts = names if isinstance(names, pa.Array) else pa.array(names, pa.string())
    return np.asarray(compute.match_substring_regex(texts, whole, ignore_case=True), bool)
