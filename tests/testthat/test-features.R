test_that("markers and clinical ties are those of R's own tests", {
  markers <- subtype_markers(fit, acc$omics)
  best <- markers[markers$omic == "cnv" & markers$subtype == "2", ][1, ]
  inside <- colnames(acc$omics$cnv) %in% fit$sample[fit$subtype == "2"]
  values <- acc$omics$cnv[best$feature, ]
  expect_equal(best$p_value, wilcox.test(values[inside], values[!inside], exact = FALSE)$p.value)
  ties <- clinical_association(fit, acc$clinical, c("age", "sex"))
  expect_equal(ties$p_value[ties$variable == "age"], kruskal.test(age ~ subtype, patients)$p.value)
  expect_equal(ties$p_value[ties$variable == "sex"], chisq.test(patients$sex, patients$subtype)$p.value)
})

test_that("biomarkers, importance and pathways come back as data frames", {
  found <- find_biomarkers(fit, acc$omics, acc$clinical, top = 5, repeats = 1)
  expect_equal(found$p_adjusted, p.adjust(found$p_value, "BH"))
  expect_type(found$biomarker, "logical")
  regions <- setNames(rep(c("CDS", "enhancer"), 99), rownames(acc$omics$mrna))
  expect_equal(sum(omics_importance(fit, acc$omics, by = "region", regions = regions)$importance), 1)
  expect_equal(nrow(keep_features(acc$omics["mrna"], "coding", regions)$mrna), 99)
  sets <- list(first = rownames(acc$omics$mrna)[1:40], lone = "TP53")
  row <- pathway_enrichment(fit, acc$omics, sets)[1, ]
  expect_equal(row$p_value, phyper(row$overlap - 1, 40, 158, row$markers, lower.tail = FALSE))
})

test_that("labelings and methods are compared", {
  renamed <- setNames(letters[fit$subtype], fit$sample)
  table <- compare_subtypes(list(fit = fit, renamed = renamed), acc$clinical["sample"], known = renamed)
  expect_equal(c(table$ari_fit, table$accuracy_known), rep(1, 4))
  expect_equal(benchmark_methods(acc$omics, 3, methods = c("snf", "mcca"), each_omic = FALSE)$n, c(43, 92))
  swept <- subtype_sweep(list(acc = acc$omics), 2:3, "nemo", n_jobs = 2)
  expect_equal(swept$subtype[swept$k == 3], as.integer(subtype_nemo(acc$omics, 3)$subtype))
})
