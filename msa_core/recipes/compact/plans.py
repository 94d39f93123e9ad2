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
# The first stage: the labelled rows, and those on which the student learns MiniLM's vectors.
FIRST_ROWS = {
    "en_semeval2016_3class": 24_000, "en_semeval2013_2015": 15_000, "en_airline": 6_000,
    "en_goemotions": 9_000, "en_dynasent": 3_500, "emotions/en_goemotions": 3_000,
    "emotions/en_semeval2018": 9_000, "ja_wrime": 9_500, "ja_wrime_v1_rule_labelled": 3_500,
    "ja_knb_blog": 3_000, "ja_jrte": 2_500, "ja_amazon": 3_000, "ja_chabsa": 2_500,
    "zh_smp2020_usual": 22_000, "emotions/zh_smp2020_usual": 2_000, "zh_smp2020_virus": 3_000,
    "zh_nlpcc2014": 2_500, "zh_emobank": 4_000, "zh_douban_stars": 1_500, "zh_ocemotion_hashtags": 2_000,
    "zh_shopping": 3_500, "zh_waimai": 1_500, "multi_umsab": 15_000, "targets/en_dong": 6_200,
    "targets/en_election": 3_500, "targets/en_mams": 7_000, "targets/en_semeval2014": 3_300,
    "targets/en_twitter15_17": 3_800, "targets/en_newsmtsc": 5_000, "targets/ja_chabsa": 900,
    "targets/zh_peng": 3_000, "targets/multi_mabsa": 8_000, "written": 14_000, "templates": 12_000,
}  # fmt: skip
MEANING_ONLY_ROWS = {
    "raw/en": 10_000, "raw/ja": 10_000, "raw/zh": 8_000, "parallel/ja": 18_000, "parallel/zh": 10_000,
    "words/ja": 10_000, "words/zh": 12_000,
}  # fmt: skip
MEANING_ROWS = 4_000  # Of each labelled source.
# The second stage: the labelled rows, and those that the teacher labels besides raw posts and clauses.
SECOND_ROWS = {
    "en_semeval2016_3class": 42_000, "en_semeval2013_2015": 26_000, "en_airline": 8_000,
    "en_goemotions": 12_000, "en_dynasent": 5_000, "emotions/en_goemotions": 4_000,
    "emotions/en_semeval2018": 20_000, "ja_wrime": 19_000, "ja_wrime_v1_rule_labelled": 6_000,
    "ja_knb_blog": 5_000, "ja_jrte": 3_500, "ja_amazon": 5_000, "ja_chabsa": 5_500,
    "zh_smp2020_usual": 44_000, "emotions/zh_smp2020_usual": 4_000, "zh_smp2020_virus": 5_000,
    "zh_nlpcc2014": 3_000, "zh_emobank": 5_000, "zh_douban_stars": 2_000, "zh_shopping": 5_000,
    "zh_waimai": 2_500, "multi_umsab": 44_000, "targets/en_dong": 15_000, "targets/en_election": 8_000,
    "targets/en_mams": 15_000, "targets/en_semeval2014": 4_500, "targets/en_twitter15_17": 5_000,
    "targets/en_newsmtsc": 6_000, "targets/ja_chabsa": 1_900, "targets/zh_peng": 3_900,
    "targets/multi_mabsa": 11_000, "written": 45_000, "templates": 24_000,
}  # fmt: skip
TAUGHT_ROWS = {
    "en_semeval2016_3class": 5_000, "emotions/en_semeval2018": 6_000, "ja_wrime": 4_700,
    "ja_wrime_v1_rule_labelled": 2_300, "ja_knb_blog": 3_200, "ja_jrte": 1_500, "ja_amazon": 1_500,
    "ja_chabsa": 1_800, "zh_smp2020_usual": 6_000, "zh_ocemotion_hashtags": 5_000, "multi_umsab": 10_900,
    "targets/en_dong": 5_000, "targets/en_election": 2_300, "targets/en_mams": 4_200,
    "targets/ja_chabsa": 600, "parallel/ja": 12_000, "parallel/zh": 6_000,
}  # fmt: skip
VARIANT_ROWS = {"traditional": 8_000, "katakana": 16_000, "renamed": 12_000, "joined": 12_000, "junk": 1_500}


@dataclass(frozen=True)
class Plan:
    """The teacher keeps the lowest ``teacher_layers`` of its base, and LoRA adapts the top ``tuned_layers``.

    ``rounds`` multiplies the labelled rows that train, and ``taught`` the rows that the teachers label.
    The student loses the ``dropped`` layers in that order: those whose loss least changes MiniLM's vectors.
    """

    teacher: str = "FacebookAI/xlm-roberta-large"
    teacher_layers: int = 18
    tuned_layers: int = 11
    rank: int = 16
    teacher_batch: int = 20
    student: str = EncoderSettings.base
    student_layers: int = 12
    dropped: tuple[int, ...] = (9, 5, 1, 7, 3, 6)
    student_batch: int = 48
    pieces: int = 64_000
    rounds: float = 1.0
    taught: float = 1.0
    taught_passes: int = 3


SHIPPED = Plan()
# The whole teacher, on every raw post.
FULL = Plan(
    teacher_layers=24, tuned_layers=24, rank=64, teacher_batch=64, student_batch=192, rounds=4, taught=60
)
