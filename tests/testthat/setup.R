withr::local_options(omicsub.quiet = TRUE, .local_envir = teardown_env())

acc <- example_cohort()
fit <- smmsn(acc$omics, k = 3)
patients <- merge(fit, acc$clinical, by = "sample")
outcome <- if (requireNamespace("survival", quietly = TRUE)) survival::Surv(patients$time, patients$event)

# Sixty features of 24 patients, who alternate between two subtypes. Reversing the features swaps the subtypes.
planted <- function(features = paste0("gene", 1:60), samples = paste0("P", 1:24)) {
  noise <- withr::with_seed(1, rnorm(60 * 24))
  matrix(noise + outer(rep(c(-2, 2), each = 30), rep(c(-1, 1), 12)), 60, dimnames = list(features, samples))
}

# Given labels and planted subtypes, so that what is tested on them does not move with the methods.
published <- with(acc$clinical[!is.na(acc$clinical$published_subtype), ], setNames(factor(published_subtype), sample))
alternating <- setNames(rep(c("A", "B"), 12), paste0("P", 1:24))
simulated <- simulate_cohort(90, c(200, 100), effect = 3)
discovery <- lapply(simulated$omics, function(omic) omic[, 1:54])
arrivals <- lapply(simulated$omics, function(omic) omic[, 55:90])
delayedAssign("numbered", subtype_graph(discovery, 3))
delayedAssign("named", name_subtypes(numbered, c(`3` = "Basal", `1` = "Luminal", `2` = "Immune"), c(Basal = "red")))
delayedAssign("panel", subtype_panel(named, discovery, size = 15, omic = "omic1"))

# Subtype A has nonsense mutations of TP53, and two of them in P1. Everyone has a missense mutation of TTN.
maf <- data.frame(
  Hugo_Symbol = rep(c("TP53", "TTN"), c(13, 24)), Tumor_Sample_Barcode = paste0("P", c(1, seq(1, 23, 2), 1:24)),
  Start_Position = 1:37, Variant_Classification = rep(c("Nonsense_Mutation", "Missense_Mutation"), c(13, 24))
)
# Subtype B has gained the first 3 of 10 Mb.
seg <- data.frame(
  ID = rep(names(alternating), each = 2), chrom = 1, loc.start = c(0, 3e6), loc.end = c(3e6, 1e7),
  seg.mean = c(0, 0, 0.8, 0)
)

quietly <- function(code) suppressWarnings(code, classes = "omicsub_warning")

# The plot draws without a warning, takes a theme, and evenly spaced rows of its data are those of its snapshot.
expect_plot <- function(plot, columns = NULL, rows = 6) {
  withr::local_pdf(NULL)
  expect_no_warning(ggplot2::ggplotGrob(plot + ggplot2::theme_minimal()))
  if (length(columns)) {
    data <- as.data.frame(plot$data)[unique(round(seq(1, nrow(plot$data), length.out = rows))), columns, drop = FALSE]
    data[] <- lapply(data, function(column) if (is.double(column)) signif(column, 3) else column)
    expect_snapshot_output(print(data, row.names = FALSE), cran = TRUE)
  }
  invisible(plot)
}

expect_planted <- function(subtypes) expect_equal(match(subtypes, unique(subtypes)), rep(1:2, 12))

# As bit64 stores them, with `plus` for digits that a double can't hold.
integer64 <- function(x, plus = 0) {
  x <- as.vector(x)
  low <- x %% 2^32 + plus
  words <- rbind(ifelse(is.na(x), 0, low), ifelse(is.na(x), 2^31, x %/% 2^32 %% 2^32))
  bytes <- as.raw(outer(256^(0:3), as.vector(words), function(place, word) word %/% place %% 256))
  structure(readBin(bytes, "double", length(x), endian = "little"), class = "integer64")
}

labelled <- function(x, labels = NULL, ...) {
  structure(x, labels = labels, ..., class = c("haven_labelled", "vctrs_vctr", typeof(x)))
}

in_new_session <- function(code, env = character()) {
  script <- withr::local_tempfile(lines = c("library(omicsub)", "options(omicsub.quiet = TRUE)", code))
  withr::local_envvar(c(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "", env))
  suppressWarnings(system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE, stderr = TRUE))
}
