"""The parts of the Analyse and Review pages. Posts live in the session, never in a shared cache."""
