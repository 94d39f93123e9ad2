"""The parts of a post that are not words: links, mentions, hashtags, emoji and faces.

They are found before NFKC, which would mangle kaomoji. Every repeat that can be retried is
bounded, so matching takes time in proportion to the text.
"""

import html
import re
import unicodedata

from msa_core.languages.base import HAN, KANA

URL, USER, EMOTICON, EMOJI_PREFIX = "URL", "USER", "EMOTICON", "EMOJI_"
PLACEHOLDER, END = "\ue000", "\ue001"  # Where a symbol was, and where a post ends. No text keeps them.

_PICTURE = "\u203c\u2049\u231a-\u23ff\u2600-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff"
_MODIFIER = "\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
_FLAG = "\U0001f1e6-\U0001f1ff"
_EMOJI = (
    f"[{_FLAG}]{{2}}|(?![{_MODIFIER}])[{_PICTURE}][{_MODIFIER}]*"
    f"(?:\u200d[{_PICTURE}\u2194\u2195][{_MODIFIER}]*){{0,6}}"
)
_FEATURE = (
    "-^_;*`'<>=+@#~.TQ・･゛゜ﾞﾟ｡￣皿艸益〃"
    "\u00a8-\u00ba\u02b0-\u05ff\u0b80-\u1dff\u2022\u203f-\u2bff\ufe30-\ufe4f"
)
_WORDY = f"(?![ToOvwノ])[A-Za-z0-9À-ž{HAN}{KANA}]"
_ARM = "ヽヾ\\\\٩"
_KAOMOJI = (
    rf"[{_ARM}]?\((?=(?:[^(){_FEATURE}]{{0,9}}[{_FEATURE}]){{2}})(?![^()]{{0,18}}(?:[A-Za-z]\.[A-Za-z]|[а-я]{{3}}))"
    rf"(?:(?!(?:{_WORDY}){{2}}|[124-9]|\.\.\.)[^()\n]){{2,20}}\)(?:[/ﾉ۶]|ノ(?![{KANA}]))?|\(\^[_o]?\^;?"
)
_FACE = (
    r"\^[_\-.oω]{0,3}\^;?|>[_.]?<|-_{1,4}-|-\.-|;_;|</?3+(?![0-9])|[:;=]'?-?\)+|:'?-?\(+(?![\w^*´`>])|=\(+(?!\S)"
    r"|(?<![0-9])[:;=]-?(?:D+|[Pp]+|[Oo/\\|*3Ss\]\[])(?![\w/*.:])|(?<!\S)(?:\(-?[:;]|\)-?:)(?!\S)"
    r"|(?<![A-Za-z0-9])(?:[xX]D+|T[_.^]T|Q[A_]Q|[oO]rz|OTL)(?![A-Za-z0-9])"
)
_PATH = r"[!#-&*-;=?-Z_a-z~]"
_LINK = rf"(?:(?i:https?://)|(?<![A-Za-z])(?:www\.(?=[a-z0-9]{{2}})|pic\.twitter\.com/|t\.c[on]/)){_PATH}*(?<![.,!?;:])|(?<![A-Za-z])http(?![A-Za-z])"
_MENTION = r"(?<![A-Za-z0-9])@(?:[\w-]{1,30}(?=:)|[A-Za-z0-9_]{1,40}|[\w-]{1,12}(?=[\s@])|\w{1,4}$)"

SYMBOL = re.compile(
    rf"(?=[(@#\[:;=^<>)\-hHwptxXTQoO{_ARM}{_PICTURE}])"
    rf"(?:(?P<link>{_LINK})|(?P<mention>{_MENTION})|(?P<hashtag>#[A-Za-z][0-9A-Za-zÀ-ɏ_]*)"
    rf"|(?P<emoji>{_EMOJI})|(?P<code>\[(?:[a-zA-Z]{{0,4}}[{HAN}]{{1,6}}|good|doge|ok|NO|cry)\])|(?P<face>{_KAOMOJI}|{_FACE}))"
)
ENTITY = re.compile(r"&(?:amp;){0,3}(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
INVISIBLE = re.compile(f"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\u20e3{_MODIFIER}]+")
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_MODIFIERS = re.compile(f"[{_MODIFIER}]")
_REPEATS = re.compile(r"([)(DPp3])\1+$")
_EMOJI_TOKEN = re.compile(f"{EMOJI_PREFIX}(?:(?:[0-9A-F]{{4}}|1F[0-9A-F]{{3}})(?:_|$))+")


def _plain_characters() -> list[int]:
    table = list(range(0x10000))
    table[0xFF01:0xFF5F] = range(0x21, 0x7F)
    for code in (*range(0x20), *range(0x7F, 0xA1), *range(0xD800, 0xF900), 0x3000):
        table[code] = ord(" ")
    table[0x2018] = table[0x2019] = ord("'")
    return table


# For str.translate: full-width ASCII made narrow; controls, surrogates and private use made spaces.
PLAIN_CHARACTERS = _plain_characters()


def plain(text: str) -> str:
    """Translate the text by ``PLAIN_CHARACTERS``."""
    return text if text.isascii() and text.isprintable() else text.translate(PLAIN_CHARACTERS)


def unescape(match: re.Match[str]) -> str:
    """Return the character that an HTML entity stands for, even if it was escaped twice."""
    return html.unescape("&" + match[0].removesuffix(";").rpartition(";")[2].lstrip("&") + ";")


def emoji_token(emoji: str) -> str:
    """Return an emoji's token, such as ``EMOJI_2764`` for ❤️, ignoring skin tone and presentation."""
    return EMOJI_PREFIX + "_".join(f"{ord(part):04X}" for part in _MODIFIERS.sub("", emoji))


def face_token(face: str) -> str:
    """Return an emoticon's token, ignoring its width, spacing and repeated mouths."""
    narrow = "".join(c if c in "´￣¯゜゛˘˙˚" else unicodedata.normalize("NFKC", c) for c in face)
    return _REPEATS.sub(r"\1", "".join(INVISIBLE.sub("", narrow).split()))


def display_token(token: str) -> str:
    """Return a token as people read it: ❤ for ``EMOJI_2764``."""
    if _EMOJI_TOKEN.fullmatch(token):
        return "".join(chr(int(part, 16)) for part in token.split("_")[1:] if part)
    return token
