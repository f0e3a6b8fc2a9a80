test_that("there is one row for the fit", {
  expect_equal(glance(fit)[c("method", "n", "k")], data.frame(method = "smmsn", n = 92L, k = 3L))
})
