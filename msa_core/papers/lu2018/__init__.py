"""Lu et al. (2018): one CNN for all languages over mapped word vectors, against their baselines."""
