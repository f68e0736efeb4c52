"""The error for every file that a user writes."""


class TrajectoryError(Exception):
    """Bad input. The message names the file and the mend."""
