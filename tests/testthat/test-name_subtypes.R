test_that("names, order and colours reach predictions, files and tables", {
  expect_equal(levels(named$subtype), c("Basal", "Luminal", "Immune"))
  expect_equal(as.character(named$subtype), c("Luminal", "Immune", "Basal")[numbered$subtype])
  expect_equal(names(named), c("sample", "subtype", "confidence", "prob_Basal", "prob_Luminal", "prob_Immune"))
  expect_equal(named$prob_Basal, numbered$prob_3)
  for (model in list(unserialize(serialize(named, NULL)), load_model(save_model(named, withr::local_tempfile())))) {
    predict(numbered, arrivals) # so that the named model is opened again from its bytes
    assigned <- predict(model, discovery)
    expect_equal(assigned$subtype, named$subtype)
    expect_equal(attr(assigned, "colours"), c(Basal = "#FF0000", Luminal = "#0072B2", Immune = "#E69F00"))
  }
  expect_equal(levels(subtype_markers(named, discovery)$subtype), levels(named))
})

test_that("a merge adds the probabilities, keeps the user's rows and columns, and is disclosed", {
  some <- numbered[20:5, ]
  some$mine <- 1:16
  merged <- name_subtypes(some, c("A", "B", "A"))
  expect_equal(names(merged), c("sample", "subtype", "confidence", "prob_A", "prob_B", "mine"))
  expect_equal(merged[c("sample", "mine")], some[c("sample", "mine")])
  expect_equal(merged$prob_A, some$prob_1 + some$prob_3)
  expect_match(methods_text(merged), "merged")
  expect_output(print(merged), "2 subtypes")
})

test_that("names and colours that fit nothing are refused", {
  expect_error(name_subtypes(numbered, c("A", "B")), "one value for each", class = "omicsub_input_error")
  expect_error(name_subtypes(numbered, c(`4` = "A")), "no subtype", class = "omicsub_input_error")
  expect_error(name_subtypes(numbered, c(`1` = "A"), c(A = "reddish")), "reddish", class = "omicsub_input_error")
})
