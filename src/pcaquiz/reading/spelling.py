"""The many spellings of mathematics, rewritten as the one that the grammar reads."""

import re
import unicodedata

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
# NFKC leaves these alone.
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("−ー–—―‐‑‒ｰ─", "-")
    | dict.fromkeys("×・·∙⋅∗✕", "*")
    | dict.fromkeys("÷∕", "/")
    | dict.fromkeys("≈≒≃≅~〜", "=")
    | dict.fromkeys("「【〔⟨〈", "(")
    | dict.fromkeys("」】〕⟩〉", ")")
    | dict.fromkeys("′’", "'")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff$", "")
    | {"、": ",", "。": ".", "\r": "\n", "\t": " "}
)
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        # LaTeX. Rows come first, since \\ would otherwise be taken for the start of a command.
        (r"\\\\|\\cr\b", ";"),
        (r"\\(left|right|bigg?[lr]?|displaystyle)(?![a-z])|\\[()\[\]!]", ""),
        (r"\\begin\{(array\}\{[lcr]*|[pb]?matrix)\}", "["),
        (r"\\end\{(array|[pb]?matrix)\}", "]"),
        (r"\{,\}", "."),
        (r"&", " , "),
        (r"\\[,;: ]|\\q?quad", " "),
        (r"\\(cdot(?!s)|times)", "*"),
        (r"\\(approx|simeq|fallingdotseq)", "="),
        (r"\\(?=[{}%])", ""),
        (r"\\[dt]?frac\s*(\d)\s*(\d)", r"÷{\1}{\2}"),
        (r"\\[dt]?frac", "÷"),
        (r"\^\s*\{?\\circ\}?|°|度|\bdeg(rees?)?\b|(?<=\d)deg(rees?)?\b", ""),
        (
            r"\^\s*(\{?\s*(\\top|\\intercal|\\math(rm|sf)\{t\}|t|⊤)\s*\}|\\top|t|⊤)|(?<=[)\]])\.?t(?![\w=])",
            "'",
        ),
        # Words and dots that only say "rounded". 0.3... may mean a third, so it takes two decimals.
        (r"約|およそ|\b(about|approx(imately|\.)?|ca\.)(?![a-z])", " "),
        (r"(\.\d\d+) *(\.{3}|\*{3}|⋯|\\[lc]?dots)", r"\1"),
        # Programming languages.
        (r"(np\.|math\.|sympy\.|\\)?sqrt|root", "√"),
        (r"(?<![\w.])(np\.)?(array|matrix|c)\s*(?=[(\[])", ""),
        (r"\*\*", "^"),
        (r"<([^<>]*)>", r"(\1)"),
        (r",? and |と", " , "),
        (r"(?<=[,;\[(])\s*\n\s*|\n\s*(?=[\])])", " "),
        (r"^[\s=]+|[\s,;]+$|(?<=[)\]])\.$", ""),
        (r"(\.\d+)\.$", r"\1"),
    ]
]


def respell(text: str) -> str:
    if not text.isascii():
        # NFKC would turn 2² into 22, and 2½ into 21⁄2.
        text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", lambda m: f"^({m[0].translate(_RAISED)})", text)
        text = re.sub("(?<=\\d)(?=[¼-¾⅐-⅞])", " ", text)
        text = unicodedata.normalize("NFKC", text)
        text = re.sub("ルート|るーと|✓", "√", text).replace("マイナス", "-")
        text = re.sub(r"([\d√]+)分の([\d√]+)", r"(\2)/(\1)", text)
    text = text.translate(_LOOK_ALIKES)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
