# Writes a fit as users save it, with the answers that it gives. Run from the repository's root, once for each new
# version of the fit's layout, and never replace the file of a released version.
library(omicsub)

omics <- example_cohort()$omics["mrna"]
fit <- smmsn(omics, k = 2, restarts = 1)
path <- file.path("tests", "testthat", "fixtures", sprintf("v%d-fit.rds", attr(fit, "omicsub")$version))
stopifnot(!file.exists(path))
saveRDS(list(fit = fit, answers = predict(fit, omics)), path, compress = "xz")
