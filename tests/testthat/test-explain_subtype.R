test_that("a patient is explained by name, or by its column", {
  found <- explain_subtype(named, arrivals, colnames(arrivals$omic1)[2], n = 5)
  expect_equal(found$subtype, rep(predict(named, arrivals)$subtype[2], 5))
  expect_equal(found$value[1], arrivals[[found$omic[1]]][found$feature[1], 2], tolerance = 1e-6)
  unnamed <- explain_subtype(named, lapply(arrivals, `colnames<-`, NULL), 2, n = 5)
  expect_equal(unnamed[c("feature", "value")], found[c("feature", "value")])
  expect_equal(unnamed$sample[1], "2")
})
