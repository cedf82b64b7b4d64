"""An estimate of tokens that needs no tokenizer, and so no download."""

import re

# Common tokenizers take about five letters, three digits, two marks or one Chinese character as a token.
_TOKEN = re.compile(r"[A-Za-z]{1,5}|\d{1,3}|[!-/:-@\[-`{-~]{1,2}|\s{2,16}|\n|\S")


def count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))
