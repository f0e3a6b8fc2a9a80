test_that("a fit stays one while it has its samples and subtypes", {
  skip_if_not_installed("dplyr")
  least <- 0
  parts <- list(
    subset(named, confidence > least), named[c("subtype", "sample")], transform(named, sure = confidence > least),
    dplyr::mutate(named, sure = confidence > least), dplyr::select(named, sample, subtype)
  )
  for (part in parts) expect_identical(fit_details(part), fit_details(named))
  expect_false(is_fit(named["sample"]))
  expect_identical(named[, "subtype"], named$subtype)
})

test_that("a result keeps its colours", {
  expect_equal(attr(subset(embedding_table(named), pc1 > 0), "colours")[["Basal"]], "#FF0000")
})
