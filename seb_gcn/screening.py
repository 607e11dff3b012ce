"""Which texts are refused, and which are labelled but doubted whatever the model says."""

import regex

from seb_gcn.errors import Message
from seb_gcn.limits import MAX_CHARACTERS
from seb_gcn.text.sentences import has_text

_MIN_CHINESE = 4
_SAMPLE = 2000  # characters that decide whether a text is Chinese
_HAN = regex.compile(r"\p{Han}")
_OTHER_WORD = regex.compile(r"(?V1)[\p{Hiragana}\p{Katakana}]|[\p{L}--\p{Han}]+")
_URL = regex.compile(r"https?://[!-~]+")

BLANK = Message("There is no text to classify.", "没有可分类的文本。")
TOO_LONG = Message(
    f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.",
    f"文本超过 {MAX_CHARACTERS:,} 字的上限。",
)
NOT_CHINESE = Message("This does not look like Chinese text.", "这段文本看起来不是中文。")
TOO_SHORT = Message("There is too little Chinese text to go on.", "中文内容太少，难以判断。")
UNSURE = Message("The model is not sure.", "模型把握不大。")


def refusal(text: str) -> Message | None:
    if len(text) > MAX_CHARACTERS:
        return TOO_LONG
    return None if has_text(text) else BLANK


def doubt(text: str, confidence: float, review_below: float) -> Message | None:
    """Why a person should check this text's label, if they should."""
    sample = _URL.sub(" ", text.lstrip()[:_SAMPLE])
    chinese = len(_HAN.findall(sample))
    if not chinese or len(_OTHER_WORD.findall(sample)) > chinese:
        return NOT_CHINESE
    if chinese < _MIN_CHINESE:
        return TOO_SHORT
    return UNSURE if confidence < review_below else None
