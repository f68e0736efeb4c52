"""A history, walked in this process."""

from metrics.history.walking import HistoryRequest, walk_history


def history(repo, **options):
    return walk_history(HistoryRequest(getattr(repo, "path", repo), **options))
