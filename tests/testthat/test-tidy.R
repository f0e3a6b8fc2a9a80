test_that("there is a row per subtype", {
  expect_equal(tidy(fit)$n, as.vector(table(fit$subtype)))
})
