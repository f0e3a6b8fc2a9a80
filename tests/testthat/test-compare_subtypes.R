test_that("renamed labels agree fully", {
  renamed <- setNames(letters[fit$subtype], fit$sample)
  table <- compare_subtypes(list(fit = fit, renamed = renamed), acc$clinical["sample"], known = renamed)
  expect_equal(c(table$ari_fit, table$accuracy_known), rep(1, 4))
})
