test_that("burden is tested as by R", {
  found <- subtype_burden(alternating, maf)
  expect_equal(found$median, c(2, 1))
  counts <- as.vector(table(maf$Tumor_Sample_Barcode)[names(alternating)])
  expect_equal(found$p_value[1], kruskal.test(counts, alternating)$p.value)
})
