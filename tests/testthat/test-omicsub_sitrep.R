test_that("the sitrep shows the Python and the device", {
  expect_output(report <- omicsub_sitrep(), "torch")
  expect_match(report[["device"]], "^(cpu|cuda)$")
})
