# Writes the bundled example from MultiAssayExperiment's miniACC. Run from the repository's root.
suppressPackageStartupMessages(library(MultiAssayExperiment))
data(miniACC, package = "MultiAssayExperiment")

folder <- file.path("python", "omicsub", "data", "acc")
assays <- c(
  mrna = "RNASeq2GeneNorm", mirna = "miRNASeqGene", cnv = "gistict", mutation = "Mutations", protein = "RPPAArray"
)
for (name in names(assays)) {
  values <- assay(miniACC[[assays[[name]]]])
  map <- sampleMap(miniACC)[sampleMap(miniACC)$assay == assays[[name]], ]
  colnames(values) <- map$primary[match(colnames(values), map$colname)]
  table <- data.frame(feature = rownames(values), signif(values, 7), check.names = FALSE)
  write.table(table, gzfile(file.path(folder, paste0(name, ".tsv.gz"))), sep = "\t", quote = FALSE, row.names = FALSE)
}

patients <- as.data.frame(colData(miniACC))
clinical <- data.frame(
  sample = rownames(patients),
  time = ifelse(patients$vital_status == 1, patients$days_to_death, patients$days_to_last_followup),
  event = patients$vital_status,
  age = patients$years_to_birth,
  sex = patients$gender,
  stage = patients$pathologic_stage,
  radiation = patients$radiation_therapy,
  published_subtype = patients$COC
)
write.csv(clinical, file.path(folder, "clinical.csv"), row.names = FALSE, quote = FALSE, na = "")
