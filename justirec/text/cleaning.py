"""Markup and entities out of a review. This runs once, at reading, so every offset refers to its result."""

import html
import re
from html.entities import html5

# Only real tag names, with name=value attributes: people also write "<3", "<sigh>" and "a <b and c> d".
_BLOCKS = "br|p|div|li|ul|ol|tr|table|h[1-6]|hr|blockquote"
_INLINE = "a|b|i|u|em|strong|span|font|img|input|small|big|sub|sup|center|td|th|tbody|video|html|body"
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))*+\s*+/?"""
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCKS}){_ATTRIBUTES}>", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}>", re.IGNORECASE)
_CODE = re.compile(r"<(script|style)\b[^<>]*+>(?:(?!</?\1).)*+</\1>", re.IGNORECASE | re.DOTALL)
# The words after an ASIN are the link's label, and part of the sentence.
_AMAZON_LINK = re.compile(r"\[\[(?:VIDEOID|ASIN):\w*+ ?((?:(?!\[\[|\]\]).)*+)\]\]")
# The semicolon is required, or "cut&copy" would become "cut©". Dumps often escape twice.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,32};)")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_ODD_APOSTROPHE = re.compile(r"(?<=[a-z])(?:[´`′ʼ]|â€™)(?=(?:t|s|re|ve|ll|d|m)\b)", re.IGNORECASE)
_LOST_APOSTROPHE = re.compile(
    r"\b((?:is|are|was|were|do|does|did|has|have|had|ca|wo|could|would|should|ai)n) t\b(?![-'’])", re.IGNORECASE
)
_PRINTABLE_ASCII = bytes(range(32, 127)) + b"\n"
_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\u2028\u2029]")


def clean(text: str) -> str:
    """Plain text that Arrow can store. Line breaks stay, since they end sentences."""
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", _CODE.sub("", text)))
    if "[[" in text:
        text = _AMAZON_LINK.sub(r"\1", text)
    if "&" in text:
        text = _ENTITY.sub(_unescape, text)
    text = text.replace("\xa0", " ")
    if _has_unprintable(text):
        text = _LINE_END.sub("\n", _CONTROL.sub("", storable(text)))
    return text.strip()


def mend_apostrophes(text: str) -> str:
    """Restores an apostrophe that was typed as an accent, or that an export dropped from a negation: "weren t"."""
    if "`" in text or "´" in text or "′" in text or "ʼ" in text or "™" in text:
        text = _ODD_APOSTROPHE.sub("'", text)
    return _LOST_APOSTROPHE.sub(r"\1't", text) if "n t " in text else text


def storable(text: str) -> str:
    """Half a surrogate pair, as left by cutting an emoji in two, has no UTF-8 form."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _has_unprintable(text: str) -> bool:
    """Apart from line breaks. Most reviews are ASCII, which is checked several times faster as bytes."""
    if text.isascii():
        return bool(text.encode().translate(None, _PRINTABLE_ASCII))
    return not text.replace("\n", "").isprintable()


def _unescape(match: re.Match[str]) -> str:
    name = match[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")
