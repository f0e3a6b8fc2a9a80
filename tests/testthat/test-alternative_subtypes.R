test_that("a weaker partition is found under the subtypes", {
  halves <- rep(1:2, each = 12)
  omic <- planted() + outer(rep(c(-1, 1), 30), 2 * halves - 3)
  found <- alternative_subtypes(subtype_graph(omic, 2), omic, n = 1)
  expect_equal(match(found$alternative_1, unique(found$alternative_1))[match(colnames(omic), found$sample)] == 1,
    halves == halves[match(found$sample[1], colnames(omic))]
  )
  expect_lt(attr(found, "summary")$ari_with_subtypes, 0.1)
})
