"""Programs that run in the sandbox, in the audited project's Python, on a clone of it.

They import nothing of Longwatch, and need only the standard library.
"""
