"""Text from an agent or a repository, made unable to steer whatever shows it."""

import re

# A command or an option between backticks. No character of it is markup in a paragraph.
CODE_SPAN = re.compile(r"(?<![\w`])`(?! )([\w ./=:+|-]+)`")


def visible(text: str, keep: str = "") -> str:
    """The text with each control character written as an escape, but for those to `keep`."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
