"""The one way in which a command fails."""


class Fault(Exception):
    def __init__(self, code: str, explanation: object) -> None:
        super().__init__(f"error: {code}: {explanation}")
        self.status = 2 if code == "usage" else 1
        self.place = ""
