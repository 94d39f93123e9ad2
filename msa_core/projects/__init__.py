"""An analyst's own work: saved analyses, corrections, and models adapted to them."""
