#' @rdname smmsn
#' @export
subtype_wgme <- function(omics, k = NULL, seed = 0, preset = "default", device = "auto", assays = NULL, kinds = NULL,
                         batch = NULL, restarts = NULL, whole_encoder = "mixer") {
  fit_method(
    "wgme", omics, k, assays, kinds, batch,
    random_state = seed, preset = preset, device = device, n_restarts = restarts, whole_encoder = whole_encoder
  )
}
