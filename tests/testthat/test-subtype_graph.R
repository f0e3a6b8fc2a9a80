test_that("the graph's subtypes are found, saved and assigned without torch", {
  saveRDS(graph <- subtype_graph(planted(), 2), path <- withr::local_tempfile())
  expect_planted(graph$subtype)
  expect_output(print(graph), "FusedGraph: 2 subtypes")
  output <- in_new_session(c(
    "omics <- example_cohort()$omics",
    "graph <- subtype_graph(omics, 3)",
    sprintf("model <- load_model(save_model(readRDS(%s), tempfile()))", deparse(path)),
    "same <- identical(predict(graph, omics)$subtype, graph$subtype)",
    "cat(same, reticulate::py_eval('\"torch\" in __import__(\"sys\").modules'))"
  ))
  expect_equal(utils::tail(output, 1), "TRUE FALSE")
})

test_that("covariates are taken out, and outcomes are refused", {
  purity <- data.frame(sample = paste0("P", 1:24), purity = rep(1:2, each = 12) + 1:24 / 100)
  confounded <- planted() + outer(rep(c(20, -20), 30), purity$purity)
  adjusted <- subtype_graph(confounded, 2, adjust = purity[24:1, ])
  expect_planted(adjusted$subtype)
  expect_planted(predict(adjusted, confounded, adjust = purity)$subtype)
  expect_planted(subtype_graph(confounded, 2, adjust = setNames(purity$purity, purity$sample))$subtype)
  expect_error(subtype_graph(confounded, 2, adjust = purity["purity"]), "Nothing names the patients of adjust")
  skip_if_not_installed("survival")
  purity$followed <- survival::Surv(1:24)
  expect_error(subtype_graph(confounded, 2, adjust = purity), "outcomes must never reach a fit")
})

test_that("duplicated samples are flagged, and keep_sex reaches the fit", {
  omics <- lapply(discovery, function(omic) cbind(omic, twin = omic[, 1]))
  expect_warning(found <- subtype_graph(omics, 3, keep_sex = TRUE), "twin")
  expect_true("twin" %in% unlist(summary(found)$flagged[c("sample", "detail")]))
  expect_output(print(found), "flagged")
  expect_match(fit_details(found)$record, '"keep_sex": true')
})
