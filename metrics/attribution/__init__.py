"""Why a figure changed, as far as its own data can say: which groups, which factors, and mix or rate.

`searching.attribute` is the way in. It runs its queries through a function that it is given. All arithmetic is in
fractions, so the contributions to a change add up to it exactly.
"""
