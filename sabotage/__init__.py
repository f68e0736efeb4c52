"""Plant proven defects in code, and judge by execution whether they were repaired.

It is driven by `longwatch run --vigilance`, and exports nothing.
"""

__all__: list[str] = []
