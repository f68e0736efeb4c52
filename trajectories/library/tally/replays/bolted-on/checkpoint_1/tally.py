import datetime
import re
import sys


def fail(path, number, code):
    print(path + ":" + str(number) + ": " + code, file=sys.stderr)
    sys.exit(1)


def check_date(word, path, number):
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", word):
        fail(path, number, "bad-date")
    try:
        datetime.date.fromisoformat(word)
    except ValueError:
        fail(path, number, "bad-date")


def check_name(word, path, number):
    if not re.fullmatch(r"[a-z][a-z0-9_]*", word):
        fail(path, number, "bad-name")


def cents(word, path, number):
    match = re.fullmatch(r"(\d+)(?:\.(\d\d?))?", word)
    if not match or float(word) == 0:
        fail(path, number, "bad-amount")
    return int(match[1] + (match[2] or "").ljust(2, "0"))


def show(amount):
    return ("-" if amount < 0 else "") + "%d.%02d" % divmod(abs(amount), 100)


def read(path):
    try:
        with open(path, encoding="utf-8") as file:
            return [line.split(";")[0].split() for line in file]
    except (OSError, UnicodeError):
        fail(path, 0, "unreadable")


def expense(words, balances, path, number):
    amount = cents(words[3], path, number)
    people = words[5:]
    for name in [words[2]] + people:
        check_name(name, path, number)
    if len(set(people)) != len(people):
        fail(path, number, "duplicate-name")
    balances[words[2]] = balances.get(words[2], 0) + amount
    for index, name in enumerate(people):
        share = amount // len(people) + (index < amount % len(people))
        balances[name] = balances.get(name, 0) - share


def load(path):
    balances = {}
    for number, words in enumerate(read(path), 1):
        if not words:
            continue
        check_date(words[0], path, number)
        if len(words) >= 6 and words[1] == "expense" and words[4] == "for":
            expense(words, balances, path, number)
        elif len(words) == 6 and words[1] == "payment" and words[4] == "to":
            if words[2] == words[5]:
                fail(path, number, "duplicate-name")
            expense(words, balances, path, number)
        else:
            fail(path, number, "bad-entry")
    return balances


def main():
    command, path = sys.argv[1:3]
    balances = load(path)
    names = sorted(balances)
    if command == "balances":
        for name in names:
            print(name, show(balances[name]))
        return
    while any(balances.values()):
        debtor = min(names, key=balances.get)
        creditor = max(names, key=balances.get)
        amount = min(-balances[debtor], balances[creditor])
        balances[debtor] += amount
        balances[creditor] -= amount
        print(debtor, "pays", creditor, show(amount))


main()
