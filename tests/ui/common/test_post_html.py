import re
from html import unescape

from msa_core.models.attribution import Highlight
from msa_core.models.mentions import Mention
from msa_core.ui.common.post_html import emotion_badges, highlighted


def test_overlapping_marks_leave_the_text_whole_and_the_longest_mention_wins():
    text = "<good> battery life"
    mentions = [Mention(7, 14, "battery", "negative", 0.6), Mention(7, 19, 'life"', "positive", 0.9)]
    html = highlighted(text, [Highlight(1, 5, 1.0), Highlight(7, 14, -1.0)], "en", mentions)
    assert unescape(re.sub("<[^>]*>", "", html)) == text
    assert (html.count("<mark"), re.findall('data-answer="(\\w+)"', html)) == (1, ["positive"])


def test_a_post_shows_each_likely_emotion_and_says_where_they_are_untested():
    html = emotion_badges({"lang": "fr", "p_anger": 0.35, "p_fear": 0.8, "p_joy": 0.34})
    assert re.findall(r">(\w+)<", html) == ["Fear", "Anger"] and "untested in French" in html
    assert emotion_badges({"lang": "en"}) == ""
