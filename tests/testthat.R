library(testthat)
library(omicsub)

test_check("omicsub")
