"""The recipe of ``compact``: a large teacher learns every task, labels raw posts, and is distilled."""
