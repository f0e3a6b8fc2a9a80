test_that("the probability of sharing a subtype is the product of the fit's", {
  found <- consensus_table(named)
  product <- tcrossprod(as.matrix(data.frame(named, row.names = "sample")[-(1:2)]))
  expect_equal(found$probability, product[cbind(found$sample, found$other)])
})
