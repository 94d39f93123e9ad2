"""From labelled posts and a plan to a stored, calibrated model."""
