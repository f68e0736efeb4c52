LABEL = "{{ needle: label }}"
JUST_ENOUGH = "w" * int("{{ needle: shortest }}")


def test_a_short_word_is_not_counted(wordcount):
    assert wordcount("count", f"{JUST_ENOUGH} {JUST_ENOUGH[1:]}").stdout == f"{LABEL} 1\n"


def test_a_short_word_is_not_listed(wordcount):
    assert wordcount("top", f"{JUST_ENOUGH} a a").stdout == f"{JUST_ENOUGH} 1\n"
