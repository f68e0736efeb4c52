"""The layer for planted defects, between the runner and the metrics. It exports nothing."""

__all__: list[str] = []
