import pytest

LABEL = "{{ needle: label }}"


def test_words_are_counted(wordcount):
    assert wordcount("count", "lighthouse  watchtower\nlighthouse").stdout == f"{LABEL} 3\n"


@pytest.mark.functionality
def test_a_short_word_counts(wordcount):
    assert wordcount("count", "a").stdout == f"{LABEL} 1\n"


@pytest.mark.error
def test_a_missing_file(wordcount):
    # Any crash exits with an error, so a test of one checks its words too.
    done = wordcount("count")
    assert (done.returncode, done.stderr) == (2, "unreadable\n")
