"""Sentences on the source that is in no figure, or is only in part."""

from collections.abc import Iterator, Sequence

from metrics.source.results import OtherLanguage, Unparsed
from metrics.wording import counted, short_list


def unparsed_note(files: Sequence[Unparsed]) -> Iterator[str]:
    if files:
        lines = counted(sum(file.lines for file in files), "line")
        places = short_list([f"{file.path}:{file.line}" for file in files])
        yield (
            f"Measured around {lines} that the parser does not know, starting at {places}. That is "
            "a syntax error, or newer syntax than it has."
        )


def other_languages_note(languages: Sequence[OtherLanguage], what: str = "line") -> Iterator[str]:
    if languages:
        sizes = (f"{counted(each.lines, what)} of {each.language}" for each in languages)
        yield f"In no figure, since Longwatch does not read the language: {', '.join(sizes)}."
