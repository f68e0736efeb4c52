"""Examine many files: each distinct one once, through the cache, on several cores."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from metrics.source.analysis import examine
from metrics.source.cache import DiskCache, restored
from metrics.source.facts import Reading
from metrics.source.profiles import Profile

# Less than two batches is done sooner than a pool of processes starts.
_BATCH_BYTES, _LARGEST_BATCH = 200_000, 4_000_000


class Key(NamedTuple):
    """A file's key in the cache.

    `content` is a hash. The suffix says in which language to read it. Of a test that cannot turn
    out to be source, `only_lines` are wanted.
    """

    content: str
    suffix: str
    only_lines: bool = False

    def __str__(self) -> str:
        return f"{self.content}{self.suffix}{'-lines' * self.only_lines}"


Loader = Callable[[Sequence[Key]], Iterable[bytes]]
_Batch = list[tuple[Key, bytes]]


@dataclass(frozen=True)
class Examiner:
    """The reader of many files, through the cache and on several cores."""

    profile: Profile
    cache: bool
    jobs: int = 1

    def examine(self, keys: Iterable[Key], load: Loader) -> dict[Key, Reading]:
        """The reading of each key.

        `load` gives the content of the keys that the cache lacks, in their order.
        """
        readings: dict[Key, Reading] = {}
        wanted = dict.fromkeys(keys)
        for key in wanted:
            with suppress(KeyError, TypeError, ValueError):
                readings[key] = restored(self._disk_cache.get(str(key)))
        missing = [key for key in wanted if key not in readings]
        contents = zip(missing, load(missing) if missing else (), strict=True)
        for done in self._spread(_batches(contents)):
            readings |= done
        return readings

    @cached_property
    def _disk_cache(self) -> DiskCache:
        wary = "" if self.profile.trusts_labels else "-wary"
        return DiskCache(self.profile.name + wary, enabled=self.cache)

    def _spread(self, batches: Iterator[_Batch]) -> Iterator[dict[Key, Reading]]:
        first = list(islice(batches, 2))
        if self.jobs == 1 or len(first) < 2:
            yield from map(self._examine_batch, chain(first, batches))
            return
        from concurrent.futures import Future, ProcessPoolExecutor

        # The analysis makes no cycles, and looking for them takes a tenth of its time.
        with ProcessPoolExecutor(self.jobs, initializer=gc.disable) as pool:
            waiting: deque[Future[dict[Key, Reading]]] = deque()
            for batch in chain(first, batches):
                waiting.append(pool.submit(self._examine_batch, batch))
                if len(waiting) > 2 * self.jobs:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)

    def _examine_batch(self, batch: _Batch) -> dict[Key, Reading]:
        readings = {
            key: examine(content, key.suffix, self.profile, only_lines=key.only_lines)
            for key, content in batch
        }
        for key, reading in readings.items():
            self._disk_cache.put(str(key), reading)
        return readings


def _batches(files: Iterable[tuple[Key, bytes]]) -> Iterator[_Batch]:
    """Batches that grow with the work, so that a file's versions mostly reach one process."""
    batch: _Batch = []
    size = total = 0
    for file in files:
        batch.append(file)
        size += len(file[1])
        if size >= min(max(total // 8, _BATCH_BYTES), _LARGEST_BATCH):
            yield batch
            batch, size, total = [], 0, total + size
    if batch:
        yield batch
