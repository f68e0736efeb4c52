"""Spread tests over several sandboxes. At any doubt, they run again in one."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from metrics.grading.completion import Completed, run_to_end
from metrics.grading.session import PytestSetup
from workspaces.runtimes.python.recording import Session

# pytest's exit codes: all passed, some failed, and none was left for this share.
_ORDINARY_ENDS = (0, 1, 5)


def run_in_shares(pytest_setup: PytestSetup, files: Sequence[str], count: int) -> Completed:
    """Run tests in several sandboxes.

    Tests that are marked `serial`, or time out in a share, run afterwards by themselves.
    """
    setups = [
        replace(pytest_setup, overrides=replace(pytest_setup.overrides, share=(n, count)))
        for n in range(count)
    ]
    with ThreadPoolExecutor(count) as pool:
        sessions = list(pool.map(lambda each: each.run(files), setups))
    inventory = sessions[0].inventory
    if not inventory or not all(_went_well(session, inventory) for session in sessions):
        return run_to_end(pytest_setup, files)
    results = [each for session in sessions for each in session.ended.items()]
    ended = {test: result for test, result in results if result["outcome"] != "timed_out"}
    if rest := inventory.keys() - ended.keys():
        alone = run_to_end(
            replace(pytest_setup, overrides=replace(pytest_setup.overrides, only=rest)), files
        )
        sessions, ended = sessions + alone.sessions, ended | alone.ended
    return Completed(sessions, inventory, ended)


def _went_well(session: Session, inventory: dict[str, list[str]]) -> bool:
    is_ordinary = session.outcome.exit_code in _ORDINARY_ENDS and not session.outcome.limit
    return is_ordinary and session.inventory.keys() == inventory.keys()
