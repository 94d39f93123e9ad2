"""The label scales: sentiments, ratings and emotions."""

SENTIMENTS = ("negative", "neutral", "positive")
RATINGS = (-2, -1, 0, 1, 2)
RATING_NAMES = dict(
    zip(RATINGS, ("very negative", "negative", "neutral", "positive", "very positive"), strict=True)
)
EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise")
EMOTION_THRESHOLD = 0.35  # A post shows each emotion that has at least this probability.
EMOTION_TESTS = {"en": "tested", "zh": "tested", "ja": "thinly tested"}  # Other languages are untested.
TOWARD = "toward"  # The column of labelled posts that names what each label is about, if not the whole post.
