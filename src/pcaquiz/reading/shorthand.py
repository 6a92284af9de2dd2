"""Ways of writing a whole part that mean something for that part alone."""

import re
from collections.abc import Iterator

import numpy as np

from pcaquiz.reading.grammar import Tree, Unreadable
from pcaquiz.reading.notation import MAX_CHARACTERS, read_text
from pcaquiz.reading.spelling import respell

# Respelling has turned the word "root" into √.
_DOUBLE = re.compile(r" *\( *(?:[2二]?重[解根]|(?:double|repeated)(?: √)?|twice|multiplicity 2) *\)", re.IGNORECASE)
_PLUS_MINUS = re.compile(r"±|\\pm|\+/-")
_VARIABLE = re.compile(r"\\?lambda|λ|(?<![a-z])[xt](?![a-z])")


def read_shorthand(text: str, shorthand: str | None, count: int) -> Tree | None:
    """The part's `count` numbers, or None where the text is no shorthand for them."""
    if len(text) > MAX_CHARACTERS:
        return None
    text = respell(text)
    if shorthand == "polynomial" and _VARIABLE.search(text):
        return _coefficients(re.sub(r"= *0$", "", text), count)
    for spelling in _eigenvalues(text) if shorthand == "roots" else ():
        try:
            return read_text(spelling, (count,))
        except Unreadable:
            continue
    return None


def _eigenvalues(text: str) -> Iterator[str]:
    # Beside other values, ± would leave the order unsaid.
    if len(_PLUS_MINUS.findall(text)) == 1 and not re.search("[,;\n]", text):
        yield f"{_PLUS_MINUS.sub(' + ', text)}; {_PLUS_MINUS.sub(' - ', text)}"
    if len(halves := _DOUBLE.split(text)) == 2:
        before, after = halves
        value = re.split("[,;\n=]", before)[-1]
        yield before + after
        yield f"{before} {';' if ';' in text else ','} {value}{after}"


def _coefficients(polynomial: str, count: int) -> Tree | None:
    """A polynomial is fixed by its values, and one value more shows whether its degree is too high."""
    points = np.arange(count + 1) - count // 2
    try:
        values = [read_text(_VARIABLE.sub(f"({x})", polynomial), ()) for x in points]
    except Unreadable:
        return None
    extra, *coefficients = np.linalg.solve(np.vander(points), values).tolist()
    return coefficients if abs(extra) <= 1e-9 * max(map(abs, values)) else None
