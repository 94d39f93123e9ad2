"""An analysis as a file to hand on."""
