"""What the command reports in place of an answer."""

STUCK_STATUS = int("{{ needle: stuck_status }}")


class Fault(Exception):
    def __init__(self, code: str, explanation: str, status: int = 1) -> None:
        super().__init__(f"{code}: {explanation}")
        self.status = status
