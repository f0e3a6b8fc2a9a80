test_that("the silhouette is measured on the omics where they are given", {
  expect_equal(embedding_table(named)$silhouette_space[1], "latent space")
  expect_equal(embedding_table(named, discovery)$silhouette_space[1], "weighted omics")
})
