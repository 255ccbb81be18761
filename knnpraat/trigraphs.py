"""Praat's backslash trigraphs for phonetic signs, such as `\\ct` for ɔ."""

from __future__ import annotations

import re

# Each word is the two characters that follow the backslash, and then their sign.
_VOWELS = """
    i-ɨ u-ʉ icɪ ycʏ hsʊ o/ø e-ɘ o-ɵ rhɤ swə srɚ efɛ epε oeœ erɜ kbɞ vtʌ ctɔ aeæ atɐ Oeɶ asɑ abɒ
    ayɒ mtɯ idɿ irʅ
"""
_ACCENTED_VOWELS = """
    a"ä a'á a;ą a^â a`à a~ã e"ë e'é e;ę e<ě e^ê e`è i"ï i'í i^î i`ì o"ö o'ó o:ő o^ô o`ò o~õ u"ü
    u'ú u:ű u^û u`ù y"ÿ y'ý aoå uoů
"""
_CONSONANTS = """
    t.ʈ d.ɖ j-ɟ gsɡ gcɢ ?gʔ ?-ʡ mjɱ n.ɳ njɲ ngŋ ncɴ bcʙ rcʀ fhɾ f.ɽ rlɺ ffɸ bfβ tfθ dhð shʃ zhʒ
    s.ʂ z.ʐ ccɕ zcʑ c,ç jcʝ gfɣ cfχ riʁ h-ħ 9eʕ 9-ʢ hcʜ h^ɦ hjɧ l-ɬ lzɮ l~ɫ vsʋ rtɹ r.ɻ mlɰ l.ɭ
    ytʎ lcʟ wtʍ htɥ b^ɓ d^ɗ j^ʄ g^ɠ G^ʛ O.ʘ |1ǀ |2ǁ |-ǂ tsʦ tSʧ
"""
_MARKS = """
    :fː .fˑ '1ˈ '2ˌ hr˞ ^hʰ ^Hʱ ^jʲ ^wʷ ^gˠ ^9ˁ ^?ˀ ^nⁿ ^lˡ apʼ
"""
_DIACRITICS = """
    ~^\u0303 :^\u0308 '^\u0301 `^\u0300 -^\u0304 ^^\u0302 v^\u030c N^\u0306 0^\u030a x^\u033d
    0v\u0325 Tv\u031e T^\u031d T(\u0318 T)\u0319 +v\u031f -v\u0320 :v\u0324 ~v\u0330 3v\u0339
    cv\u031c nv\u032f |v\u0329 Nv\u032a Uv\u033a Dv\u033b ~<\u0334 cn\u031a li\u0361
"""

SIGNS = {
    "\\" + word[:2]: word[2:]
    for words in (_VOWELS, _ACCENTED_VOWELS, _CONSONANTS, _MARKS, _DIACRITICS)
    for word in words.split()
}
_TRIGRAPH = re.compile("|".join(map(re.escape, SIGNS)))


def with_signs(text: str) -> str:
    """Any other backslash stays as it is."""
    return _TRIGRAPH.sub(lambda found: SIGNS[found[0]], text)
