"""The five phases of a trajectory, by which those of different lengths are read side by side."""

from runner.scoring.run_results import Phase

_BETWEEN: tuple[Phase, ...] = ("early", "mid", "late")


def phase_of(checkpoint: int, checkpoints: int) -> Phase | None:
    """A checkpoint's phase. Those between the ends are split in three, with any extra early."""
    if checkpoint == 1:
        return "start"
    if checkpoint >= checkpoints:
        return "final" if checkpoint == checkpoints else None
    size, extra = divmod(checkpoints - 2, len(_BETWEEN))
    phases = [name for index, name in enumerate(_BETWEEN) for _ in range(size + (index < extra))]
    return phases[checkpoint - 2]
