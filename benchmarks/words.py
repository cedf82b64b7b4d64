"""Made-up words in Latin letters and in Chinese, as frequent as real ones are."""

from itertools import accumulate
from random import Random

VOCABULARY = 3000
_ZIPF = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))


class Words(Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._latin = [self._syllables(3) for _ in range(VOCABULARY)]
        self._chinese = [self._characters(2, 0x4E00) for _ in range(VOCABULARY)]

    def some(self, count: int, *, chinese: bool = False) -> list[str]:
        return self.choices(self._chinese if chinese else self._latin, cum_weights=_ZIPF, k=count)

    def prose(self, count: int, *, chinese: bool = False) -> str:
        return ("的" if chinese else " ").join(self.some(count, chinese=chinese))

    def name(self, *, chinese: bool = False) -> str:
        """Long enough to be like no other."""
        return self._characters(5, 0x8200) if chinese else f"{self._syllables(3)} {self._syllables(3)}x"

    def _syllables(self, count: int) -> str:
        return "".join(self.choice("bdfgklmnprtvz") + self.choice("aiou") for _ in range(count))

    def _characters(self, count: int, first: int) -> str:
        return "".join(chr(first + self.randrange(1200)) for _ in range(count))
