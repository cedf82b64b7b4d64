"""The reader: text to a typed request, accounting for every word.

    text -> atoms -> candidate spans -> best cover -> rules -> a change to the last request

`words/` holds the languages. `rules/` joins neighbouring spans into phrases, and `composing/` turns the phrases into
a request. Both work on kinds of span, and know no language and no business.
"""
