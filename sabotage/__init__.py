"""Plant proven defects in code, and judge by execution who notices them.

It is driven by `longwatch run --vigilance` and `longwatch audit`, and exports nothing.
"""

__all__: list[str] = []
