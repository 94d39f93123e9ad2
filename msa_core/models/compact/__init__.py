"""The ``compact`` kind: one small encoder for sentiment, ratings, emotions, targets and meaning."""
