test_that("the values are the patients' own", {
  found <- violin_table(alternating, planted(), top = 2)
  expect_equal(found$value, planted()[cbind(found$feature, found$sample)], tolerance = 1e-6)
  expect_length(unique(found$feature), 2)
})
