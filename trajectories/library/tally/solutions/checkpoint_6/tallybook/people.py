"""Which names mean the same person."""

from collections import Counter

from tallybook.faults import require


class People:
    def __init__(self):
        self._renamed = {}

    def current(self, name):
        while name in self._renamed:
            name = self._renamed[name]
        return name

    def rename(self, old, new):
        require(self.current(old) != self.current(new), "duplicate-name")
        self._renamed[self.current(old)] = self.current(new)

    def merge(self, changes):
        merged = Counter()
        for name, change in changes.items():
            merged[self.current(name)] += change
        return merged
