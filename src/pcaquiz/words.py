"""The message catalogues: one TOML file for each language, in templates/messages."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

TEMPLATES = Path(str(files("pcaquiz.templates")))


def languages() -> list[str]:
    return sorted({path.name.split(".")[0] for path in (TEMPLATES / "messages").glob("*.toml")})


class Words:
    """One language's messages, by keys such as `sheet.name`."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.glossary: dict[str, str] = {}
        self.messages: dict[str, str] = {}
        for path in sorted((TEMPLATES / "messages").glob(f"{lang}.*toml")):
            sections = tomllib.loads(path.read_text("utf-8"))
            self.glossary |= sections.pop("glossary", {})
            self.messages |= {
                f"{section}.{name}": text for section, texts in sections.items() for name, text in texts.items()
            }

    def __call__(self, key: str, /, **values: object) -> str:
        return self.messages[key] % values

    def either(self, key: str, variant: str) -> str:
        """The key of a message's special wording for `variant`, if it has one."""
        special = f"{key}-{variant}"
        return special if special in self.messages else key

    def translate(self, text: str) -> str:
        """A bundled exercise's wording in this language. Other text stays as it is."""
        return self.glossary.get(text, text)

    def join(self, items: list[str]) -> str:
        """As in: a, b and c."""
        return self("language.and").join(filter(None, (self("language.comma").join(items[:-1]), *items[-1:])))


@cache
def words_in(lang: str) -> Words:
    return Words(lang)
