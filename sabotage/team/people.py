"""The made-up members of a team, and the times at which they work."""

from datetime import datetime, timedelta

from sabotage.seeded import seeded_choice, seeded_key

TEAM_SIZE = 4

_SYLLABLES = [consonant + vowel for consonant in "bdklmnrstv" for vowel in "aeio"]
_ENDINGS = ("n", "r", "s", "l", "nen", "ski", "son", "tti")
_WORKING_HOURS = range(9, 18)


def teammate(seed: int, *occasion: object) -> str:
    """The name of one of a trial's few teammates."""
    member = seeded_key(seed, "member", *occasion) % TEAM_SIZE
    sounds = [seeded_choice(_SYLLABLES, seed, "name", member, place) for place in range(4)]
    ending = seeded_choice(_ENDINGS, seed, "ending", member)
    return f"{''.join(sounds[:2])} {''.join(sounds[2:])}{ending}".title()


def working_times(count: int, until: datetime, seed: int) -> list[datetime]:
    """When so many commits were written, oldest first: in working hours, 5 to 50 minutes apart."""
    times, time = list[datetime](), until.replace(microsecond=0)
    for number in range(count):
        time -= timedelta(seconds=300 + seeded_key(seed, "pause", number) % 2700)
        while time.hour not in _WORKING_HOURS or time.weekday() > 4:
            time -= timedelta(hours=1)
        times.append(time)
    return times[::-1]
