"""The compiled scanner against the same rules as plain regular expressions."""

import random
import re

from ccgparse.text.tokeniser import scan_text

# The classes cover the alphabet of the pieces below.
UPPER, LOWER, MARK = "A-ZÉ", "a-zé", "\u0301\U0001f3fd"
LETTER = f"[{UPPER}{LOWER}語{MARK}]"
ALNUM = f"[{UPPER}{LOWER}語{MARK}0-9]"
SPACE = "\\s\0\x07\u200b"
BLANK = "[ \t\xa0\x07\u200b]"
INVISIBLE = "\ufeff\xad\u200d"
APOSTROPHE, BACKTICK, HYPHEN = "'’", "`‘", "\\-–"
TICK = f"[{APOSTROPHE}{BACKTICK}]"

PREFIX = (
    rf'(?<![^{SPACE}(\[{{"=“])(?:[{HYPHEN}+.](?=\d)|[#@](?={LETTER})|[{APOSTROPHE}](?=\d\ds))'
    r"|(?<=\$)\.(?=\d)"
    rf'|(?<![^{SPACE}(\[{{"=“])(?<![^{SPACE}]")'
    rf"[{HYPHEN}](?:[{HYPHEN}](?=[{LOWER}])|(?={LETTER}(?!{ALNUM}{{2}})))"
)
FIRST_PART = rf"(?:(?![{MARK}]){ALNUM}|{PREFIX}){ALNUM}*+"
URL_CHARACTER = rf'[^{SPACE}"<>()\[\]{{}}{BACKTICK}“”…—]'
URL_GROUP = rf"\({URL_CHARACTER}*\)"
URL = re.compile(
    rf"(?:{FIRST_PART}://|(?i:www)\.)(?:{URL_CHARACTER}|{URL_GROUP})*"
    rf"(?:(?![.,;:!?{APOSTROPHE}*{INVISIBLE}]){URL_CHARACTER}|{URL_GROUP})"
)
LOST_SPACE = rf"(?<=[{LOWER}])\.(?![^{SPACE}]{{0,63}}@)[{UPPER}][{LOWER}]"
JOINER = (
    rf"\.[{HYPHEN}/]|(?!{LOST_SPACE})\.|[{HYPHEN}/&@_+{APOSTROPHE}{BACKTICK}{INVISIBLE}]|(?<=\d)[,:](?=\d)"
)
WORD = re.compile(rf"{FIRST_PART}(?:(?:{JOINER}){ALNUM}+)*")
SHORT_NAME = re.compile(rf"[{UPPER}]{{1,2}}(?:[$#]|\+\+)")
SUSPENDED_HYPHEN = re.compile(rf"[{HYPHEN}]{BLANK}(?i:and|or){BLANK}")
CLITIC = re.compile(rf"(?<=.)(?:{TICK}(?:s|d|m|re|ve|ll)|n{TICK}t)\Z", re.IGNORECASE)
FACE = rf"(?<![^{SPACE}.!?])[:;=][{HYPHEN}{APOSTROPHE}]?(?P<mouth>[()DPpO/])(?P=mouth)*+(?![^{SPACE}.,!?])"
CURLY_LETTER = re.compile(rf"(?<![^{SPACE}“])’(?={LETTER}(?![{APOSTROPHE}]))")
PUNCTUATION = re.compile(
    rf"{FACE}|[{APOSTROPHE}](?i:n{TICK}|s|re|ve|ll|em|til|tis)(?!{ALNUM})"
    rf"|(?:[{APOSTROPHE}]{{1,2}}|[{BACKTICK}]{{1,2}}|[{HYPHEN}]+|([.*=_~#])\2*|[🇫🇷]{{2}}|.)"
    rf"(?:[{MARK}]|\u200d[£°😀])*"
)

WORD_PIECES = "a b n s t A US C É é 語 Then 1 25 90s cannot Gonna www. http:// and or n't 's 'll 'VE 'em 'n'"
PIECES = [
    *WORD_PIECES.split(),
    *"..,,:;!?''’`‘\"“”--–—…/&@_+#$£°%*=~()[]{}<>😀🇫🇷\u0301\U0001f3fd\ufeff\xad\u200d",
    *"        \n\r\t\xa0\0\x07\u200b",
    *("- and ", " :)", " ;-D", " --", "Dont", "isnt", "wont", " to "),
]


def reference_tokens(text):
    tokens, start, text = [], 0, CURLY_LETTER.sub("語", text)
    while start < len(text):
        if re.match(f"[{SPACE}{INVISIBLE}{MARK}]", text[start]):
            start += 1
            continue
        if url := URL.match(text, start):
            parts = [url[0]]
        elif word := WORD.match(text, start):
            whole = SHORT_NAME.match(text, start) or word
            end = SUSPENDED_HYPHEN.match(text, whole.end()) if whole is word else None
            parts = cut_word(text[start : whole.end() + bool(end)], text[whole.end() :])
        else:
            parts = [PUNCTUATION.match(text, start)[0]]
        for part in parts:
            tokens.append([start, start + len(part)])
            start += len(part)
    return tokens


def cut_word(word, rest):
    is_before_a_verb = re.match(f"{BLANK}(?!(?i:to|of)(?!{ALNUM}))", rest)
    if word.lower() in ("dont", "isnt", "aint") or (word.lower() in ("cant", "wont") and is_before_a_verb):
        return [word[:-2], word[-2:]]
    if word.lower() in ("cannot", "gonna", "wanna", "gotta"):
        return [word[:3], word[3:]]
    parts = [word]
    while len(parts) < 3 and (clitic := CLITIC.search(parts[0])):
        parts[:1] = [parts[0][: clitic.start()], clitic[0]]
    return parts


def test_the_scanner_finds_the_reference_tokens():
    rng = random.Random(1)
    for _ in range(20_000):
        text = "".join(rng.choices(PIECES, k=rng.randrange(14)))
        composed = re.sub(f"[{LOWER}]\u0301+", "é", re.sub(f"[{UPPER}]\u0301+", "É", text))
        assert scan_text(text).spans.tolist() == reference_tokens(composed), repr(text)
