"""Pieces of the reasons and warnings that stand beside figures."""


def short_list(items: list[str]) -> str:
    """The first three items, and how many more there are."""
    return ", ".join(items[:3]) + (f" and {len(items) - 3} more" if len(items) > 3 else "")
