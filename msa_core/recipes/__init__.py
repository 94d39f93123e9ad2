"""The recipes that build the starter pack in ``assets/`` from the public data."""
