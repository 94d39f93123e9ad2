"""The systems that Lu et al. set against their shared CNN."""
