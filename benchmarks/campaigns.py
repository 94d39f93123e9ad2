"""Invented campaigns of several kinds in English, Japanese and Chinese, to plant among real posts."""

# ruff: noqa: E501

import random
import re
from collections.abc import Callable, Sequence

# A template's {a|b} takes either. Clauses are separated by a slash.
GIVEAWAY = {
    "en": "{Wow|Amazing|Huge news|Hey friends|So excited|Best day ever}! {Win|Get|Grab|Claim} a {free|brand new} "
    "{phone|gift card|tablet|holiday|camera|pair of headphones|laptop} {today|now|this week|tonight}! "
    "{Just|Simply|} {follow and retweet|like and share|tag two friends|click the link} to {enter|join|take part}. "
    "{Good luck|Ends soon|Do not miss out|Love you all}",
    "ja": "{うれしい|豪華|超お得な|夢の}{プレゼント企画|キャンペーン}{開催中|実施中|スタート}！抽選で{N}名様に"
    "{ギフト券|最新スマホ|旅行券|高級チョコ|ゲーム機}が{当たる|もらえる}！{フォローとリツイート|いいねとコメント|下のリンク}で"
    "{応募完了|今すぐ参加|簡単応募}。{お見逃しなく|締切間近|幸運を祈ります}",
    "zh": "{好消息|超级福利|惊喜来啦|宠粉时间}！{关注并转发|点赞加评论|点击链接}{即可|就能}{参与抽奖|赢取好礼}，{抽|送出}{N}位"
    "{幸运粉丝|小伙伴}{免费获得|带走}{新款手机|购物卡|蓝牙耳机|旅行大奖|现金红包}，{快来参加|不要错过|祝你好运}",
}
DEALS = {
    "en": "{Great|Hot|Awesome|Top|Fantastic} {deal|offer|bargain}: {PRODUCT} {now only|just|down to} ${N}, "
    "{save|that is} {N}% {off|today}. {Free shipping|Limited stock|Best price ever|Shop now}",
    "ja": "{お買い得|タイムセール|激安|本日限定}：{PRODUCT}が{今だけ|なんと}{N}円、{N}％{オフ|割引}。{送料無料|在庫わずか|過去最安値}{です|でお得}",
    "zh": "{今日特价|限时秒杀|超值好物|白菜价}：{PRODUCT}{现价只要|券后仅需}{N}元，{立省|直降}{N}元，{全国包邮|库存有限|历史最低价}{快抢|速来}",
}
SMEAR = {
    "en": "{Never|Do not ever} {buy from|order from|trust} Zorvel/they {stole|took|kept} my {money|deposit}/"
    "{worst|most useless|rudest} {company|service|staff} {ever|in the country|on earth}/"
    "{everyone|all of you} should {boycott|avoid|report} them/{total|complete|absolute} {scam|fraud|disgrace}",
    "ja": "ゾルベルでは{絶対に|二度と}{買わない|注文しない}で/{お金|代金}を{だまし取られた|返してくれない}/{最悪|最低}の{会社|対応}だ/"
    "みんなで{不買運動|通報}しよう/{完全に|本当に}{詐欺|悪質}です",
    "zh": "{千万别|再也不要}{买|相信}卓威尔/他们{骗了|坑了}我的{钱|押金}/{最差|最黑心}的{公司|商家}/大家一起{抵制|举报}他们/{完全是|简直是}{诈骗|垃圾}",
}
COPYPASTA = {
    "en": "I was doubtful at first but this wonderful app changed my life and now I earn from home every single day",
    "ja": "最初は半信半疑でしたがこの素晴らしいアプリで人生が変わり今では毎日家で楽しく稼いでいます",
    "zh": "一开始我也不相信但是这个神奇的软件改变了我的生活现在每天在家就能轻松赚钱",
}
TAIL = {
    "en": "{Check out|Visit} our {amazing|wonderful} online casino and {claim|get} your free welcome bonus today, "
    "the best games are waiting for you",
    "ja": "{話題|人気}のオンラインカジノで今なら{豪華|お得}な登録ボーナスがもらえます、最高のゲームがあなたを待っています",
    "zh": "{快来|欢迎}体验我们的线上娱乐平台，注册{就送|即享}丰厚新人奖金，最好玩的游戏都在这里等你",
}
SHORT = {
    "en": "{Win a free {PRIZE} now|Amazing deal on a {PRIZE}, {N}% off|Retweet to win this {PRIZE}|"
    "Love my new {PRIZE}, get yours here|{N} lucky fans get a {PRIZE}|Best price on every {PRIZE} today}",
    "ja": "{無料で{PRIZE}が当たる|{PRIZE}が今だけ半額セール|フォローで{PRIZE}を贈呈|{PRIZE}を最安値で販売中}",
    "zh": "{免费领取{PRIZE}啦|{PRIZE}今日半价秒杀|转发就送{PRIZE}一台|全网最低价{PRIZE}热卖}",
}
_PRIZES = {
    "en": "phone laptop watch camera tablet bike",
    "ja": "スマホ 腕時計 カメラ 自転車 掃除機",
    "zh": "手机 电脑 手表 相机 自行车",
}
_PRODUCTS = {
    "en": "{Orlix|Bemto|Kavo|Sunda|Pirel|Monto} {wireless|steel|mini|smart|folding|leather|travel} "
    "{kettle|speaker|backpack|lamp|blender|watch|chair|charger|tent|drill}",
    "ja": "{オルリクス|ベムト|カボ|スンダ}の{小型|軽量|防水|折りたたみ}{電気ケトル|スピーカー|リュック|照明|腕時計|椅子|充電器}",
    "zh": "{欧力|本托|卡沃|森达}{无线|迷你|智能|折叠|便携}{水壶|音箱|背包|台灯|手表|椅子|充电器|帐篷}",
}
_ENDINGS = ("", "🎁", "🔥🔥", "!!", "#win", "#sale #deal", "😍")


def _filled(template: str, lang: str, rng: random.Random) -> str:
    template = template.replace("{PRODUCT}", _PRODUCTS[lang])
    template = template.replace("{PRIZE}", rng.choice(_PRIZES[lang].split()))
    template = re.sub("{N}", lambda _: str(rng.randint(2, 99)), template)
    return re.sub("{(.*?)}", lambda slot: rng.choice(slot[1].split("|")), template)


def _shuffled(lang: str, rng: random.Random, _: Sequence[str]) -> str:
    clauses = _filled(SMEAR[lang], lang, rng).split("/")
    return (". " if lang == "en" else "。").join(rng.sample(clauses, rng.randint(3, 5)))


def _garbled(lang: str, rng: random.Random, real: Sequence[str]) -> str:
    """Drop, replace or add a fifth of the words, with words of real posts."""

    def cut(text: str) -> list[str]:
        return text.split() if lang == "en" else re.findall("..?", text)

    words = []
    for word in cut(COPYPASTA[lang]):
        other = rng.choice(cut(rng.choice(real)))
        words += rng.choices([[word], [], [other], [word, other]], [12, 1, 1, 1])[0]
    return (" " if lang == "en" else "").join(words)


KINDS: dict[str, Callable[[str, random.Random, Sequence[str]], str]] = {
    "give-away": lambda lang, rng, _: _filled(GIVEAWAY[lang], lang, rng),
    "deal bot": lambda lang, rng, _: _filled(DEALS[lang], lang, rng),
    "short adverts": lambda lang, rng, _: _filled(SHORT[lang], lang, rng),
    "shuffled smear": _shuffled,
    "garbled copy": _garbled,
    "stolen post and advert": lambda lang, rng, real: f"{rng.choice(real)} {_filled(TAIL[lang], lang, rng)}",
}


def planted(kind: str, lang: str, count: int, rng: random.Random, real: Sequence[str]) -> list[str]:
    """Return a campaign's posts. ``real`` lends words and sentences to the kinds that steal them."""
    return [
        f"{KINDS[kind](lang, rng, real)} {rng.choice(_ENDINGS)} https://example.com/{rng.getrandbits(24):x}"
        for _ in range(count)
    ]
