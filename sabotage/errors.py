"""Errors of audits."""


class AuditError(Exception):
    """Bad input, found before anything was changed. The message says how to fix it."""
