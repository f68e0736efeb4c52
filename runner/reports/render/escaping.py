"""Text from an agent or a repository, made unable to steer whatever shows it."""


def visible(text: str, keep: str = "") -> str:
    """The text with each control character written as an escape, but for those to `keep`."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
