"""How much of each source the teacher and the student see: as shipped, and at full size on a GPU.

Counts are rows drawn from a source. A source with fewer is gone through again.
"""

from dataclasses import dataclass

from msa_core.models.encoder.settings import EncoderSettings

TEACHER_ROWS = {
    "en_semeval2016_3class": 10_000, "en_semeval2013_2015": 5_500, "en_airline": 900, "en_goemotions": 2_000,
    "en_dynasent": 900, "emotions/en_semeval2018": 5_500, "ja_wrime": 8_000,
    "ja_wrime_v1_rule_labelled": 2_000, "ja_knb_blog": 400, "ja_jrte": 400, "ja_amazon": 300,
    "zh_smp2020_usual": 8_000, "emotions/zh_smp2020_usual": 600, "zh_smp2020_virus": 800, "zh_emobank": 1_200,
    "zh_nlpcc2014": 300, "zh_douban_stars": 200, "zh_shopping": 200, "zh_waimai": 200, "multi_umsab": 8_500,
    "targets/en_dong": 3_500, "targets/en_election": 2_300, "targets/en_mams": 3_200,
    "targets/en_semeval2014": 1_000, "targets/en_twitter15_17": 1_400, "targets/en_newsmtsc": 1_000,
    "targets/ja_chabsa": 300, "ja_chabsa": 1_100, "targets/zh_peng": 400, "targets/multi_mabsa": 1_500,
    "written": 7_500, "templates": 2_000,
}  # fmt: skip
# The assistant's first stage: the labelled rows, and those on which it learns MiniLM's vectors.
FIRST_ROWS = {
    "en_semeval2016_3class": 19_000, "en_semeval2013_2015": 11_000, "en_airline": 3_500,
    "en_goemotions": 4_500, "en_dynasent": 2_100, "emotions/en_goemotions": 2_100,
    "emotions/en_semeval2018": 8_400, "ja_wrime": 6_700, "ja_wrime_v1_rule_labelled": 3_300,
    "ja_knb_blog": 2_100, "ja_jrte": 2_100, "ja_amazon": 1_700, "ja_chabsa": 2_600,
    "zh_smp2020_usual": 18_000, "emotions/zh_smp2020_usual": 1_400, "zh_smp2020_virus": 1_700,
    "zh_nlpcc2014": 900, "zh_emobank": 2_100, "zh_douban_stars": 700, "zh_ocemotion_hashtags": 1_100,
    "zh_shopping": 2_100, "zh_waimai": 1_000, "multi_umsab": 15_000, "targets/en_dong": 7_000,
    "targets/en_election": 3_200, "targets/en_mams": 6_000, "targets/en_semeval2014": 2_100,
    "targets/en_twitter15_17": 2_100, "targets/en_newsmtsc": 2_200, "targets/ja_chabsa": 900,
    "targets/zh_peng": 2_100, "targets/multi_mabsa": 5_000, "written": 12_500, "templates": 8_500,
}  # fmt: skip
MEANING_ONLY_ROWS = {
    "raw/en": 3_000, "raw/ja": 3_000, "raw/zh": 2_500, "parallel/ja": 7_000, "parallel/zh": 4_200,
    "words/ja": 5_500, "words/zh": 7_000,
}  # fmt: skip
MEANING_ROWS = 1_400  # Of each labelled source.
# Its second stage: the labelled rows, and those that ``accurate`` or the large teacher labels.
SECOND_ROWS = {
    "en_semeval2016_3class": 28_000, "en_semeval2013_2015": 14_000, "en_airline": 5_000,
    "en_goemotions": 6_000, "en_dynasent": 3_500, "emotions/en_goemotions": 2_500,
    "emotions/en_semeval2018": 13_600, "ja_wrime": 9_500, "ja_wrime_v1_rule_labelled": 3_000,
    "ja_knb_blog": 2_500, "ja_jrte": 2_000, "ja_amazon": 2_500, "ja_chabsa": 3_700,
    "zh_smp2020_usual": 27_000, "emotions/zh_smp2020_usual": 2_000, "zh_smp2020_virus": 2_200,
    "zh_nlpcc2014": 1_000, "zh_emobank": 2_500, "zh_douban_stars": 900, "zh_shopping": 3_000,
    "zh_waimai": 1_500, "multi_umsab": 22_000, "targets/en_dong": 10_000, "targets/en_election": 4_600,
    "targets/en_mams": 8_500, "targets/en_semeval2014": 3_000, "targets/en_twitter15_17": 3_000,
    "targets/en_newsmtsc": 3_000, "targets/ja_chabsa": 1_300, "targets/zh_peng": 3_000,
    "targets/multi_mabsa": 6_500, "written": 27_000, "templates": 11_000,
}  # fmt: skip
TAUGHT_ROWS = {
    "raw/ja": 26_000, "raw/en": 4_000, "raw/zh": 4_500, "parallel/ja": 3_000, "parallel/zh": 1_500,
    "multi_umsab": 11_000, "ja_wrime": 4_800, "ja_wrime_v1_rule_labelled": 2_400,
    "emotions/en_semeval2018": 6_900,
}  # fmt: skip
VARIANT_ROWS = {"traditional": 3_000, "katakana": 9_000, "renamed": 4_500, "joined": 6_000, "junk": 1_000}
# The student: the labelled rows, those made from them, and those that the assistant labels.
STUDENT_ROWS = {
    "en_semeval2016_3class": 24_000, "en_semeval2013_2015": 12_000, "en_airline": 4_000,
    "en_goemotions": 5_000, "en_dynasent": 3_000, "emotions/en_goemotions": 2_500,
    "emotions/en_semeval2018": 12_000, "ja_wrime": 9_500, "ja_wrime_v1_rule_labelled": 3_500,
    "ja_knb_blog": 2_100, "ja_jrte": 2_100, "ja_amazon": 1_700, "ja_chabsa": 2_400,
    "zh_smp2020_usual": 24_600, "emotions/zh_smp2020_usual": 3_000, "zh_smp2020_virus": 1_700,
    "zh_nlpcc2014": 900, "zh_emobank": 2_100, "zh_douban_stars": 700, "zh_shopping": 2_100,
    "zh_waimai": 1_200, "multi_umsab": 16_000, "targets/en_dong": 8_500, "targets/en_election": 4_600,
    "targets/en_mams": 9_000, "targets/en_semeval2014": 2_500, "targets/en_twitter15_17": 3_800,
    "targets/en_newsmtsc": 5_500, "targets/ja_chabsa": 700, "targets/zh_peng": 3_000,
    "targets/multi_mabsa": 6_500, "written": 18_000, "templates": 11_000,
}  # fmt: skip
STUDENT_VARIANT_ROWS = {
    "traditional": 2_000, "katakana": 9_000, "renamed": 2_000, "joined": 3_000, "junk": 700,
    "target_templates": 5_000,
}  # fmt: skip
ASSISTED_ROWS = {
    "raw/ja": 14_000,
    "raw/en": 3_000,
    "raw/zh": 2_500,
    "parallel/ja": 3_000,
    "parallel/zh": 1_500,
}
# Its last stage: idioms for each language, and shares of its taught Japanese rows and of the rest.
IDIOM_ROWS = 900
LAST_JAPANESE_SHARE, LAST_SHARE = 0.5, 0.05


@dataclass(frozen=True)
class Plan:
    """``teacher`` is the hub model that LoRA tunes on every task. Without one, the assistant teaches.

    ``rounds`` multiplies the labelled rows that train, and ``taught`` the rows that the teachers label.
    The student is MiniLM's first ``layers``. The assistant loses the ``dropped`` ones in that order: those
    whose loss least changes MiniLM's vectors.
    """

    teacher: str = ""
    rank: int = 64
    teacher_batch: int = 64
    student: str = EncoderSettings.base
    dropped: tuple[int, ...] = (9, 5, 1, 7, 3, 6)
    assistant_batch: int = 48
    layers: int = 6
    student_batch: int = 32
    pieces: int = 64_000
    rounds: float = 1.0
    taught: float = 1.0


SHIPPED = Plan()
# The large teacher, on every raw post.
FULL = Plan(teacher="FacebookAI/xlm-roberta-large", student_batch=192, rounds=8, taught=100)
