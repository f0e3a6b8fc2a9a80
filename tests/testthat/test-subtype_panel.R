test_that("a panel calls one sample from its own features, on any scale", {
  expected <- predict(named, arrivals)$subtype
  expect_equal(predict(panel, arrivals)$nearest, expected)
  expect_equal(predict(panel, exp(arrivals$omic1[panel$features$feature, 1]))$subtype, expected[1])
  expect_output(print(panel), "15 features of 'omic1', for subtypes Basal, Luminal, Immune")
  expect_match(methods_text(panel), "single-sample")
})

test_that("a panel is saved, loaded and renamed like any model, and names no patient", {
  expected <- predict(panel, arrivals)
  expect_equal(predict(load_model(save_model(panel, withr::local_tempfile())), arrivals), expected)
  kept <- unserialize(serialize(panel, NULL))
  expect_length(grepRaw(named$sample[1], serialize(panel, NULL), fixed = TRUE), 0)
  levels(kept) <- c("x", "y", "z")
  expect_equal(as.character(predict(kept, arrivals)$nearest), c("x", "y", "z")[expected$nearest])
  expect_equal(levels(kept$features$highest_in), c("x", "y", "z"))
})

test_that("a loaded model serves, with candidates", {
  model <- load_model(save_model(numbered, withr::local_tempfile()))
  candidates <- rownames(discovery$omic1)[1:50]
  expect_in(subtype_panel(model, discovery, 5, "omic1", candidates)$features$feature, candidates)
})
