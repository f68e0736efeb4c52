import datetime
import re
import sys

GROUPS = {}
DECIMALS = {}
FOREIGN = {}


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


def units(word, code, path, number):
    match = re.fullmatch(r"(\d+)(?:\.(\d+))?", word)
    if not match or float(word) == 0:
        fail(path, number, "bad-amount")
    if len(match[2] or "") > DECIMALS[code]:
        fail(path, number, "bad-amount")
    return int(match[1] + (match[2] or "").ljust(DECIMALS[code], "0"))


def show_foreign(amount, code):
    if DECIMALS[code] == 0:
        return str(amount) + code
    else:
        whole, part = divmod(abs(amount), 10 ** DECIMALS[code])
        return ("-" if amount < 0 else "") + str(whole) + "." + str(part).zfill(DECIMALS[code]) + code


def show(amount):
    return ("-" if amount < 0 else "") + "%d.%02d" % divmod(abs(amount), 100)


def read(path):
    try:
        with open(path, encoding="utf-8") as file:
            return [line.split(";")[0].split() for line in file]
    except (OSError, UnicodeError):
        fail(path, 0, "unreadable")


def expense(words, balances, path, number):
    code = None
    if re.search(r"[A-Z]{3}$", words[3]):
        code = words[3][-3:]
        if code not in DECIMALS.keys():
            fail(path, number, "unknown-currency")
        amount = units(words[3][:-3], code, path, number)
        if code not in FOREIGN:
            FOREIGN[code] = {}
        balances = FOREIGN[code]
    else:
        amount = cents(words[3], path, number)
    check_name(words[2], path, number)
    fixed = []
    weighted = []
    for word in words[5:]:
        if "=" in word:
            name, text = word.split("=", 1)
            check_name(name, path, number)
            if code:
                fixed.append((name, units(text, code, path, number)))
            else:
                fixed.append((name, cents(text, path, number)))
        else:
            weight = 1
            if "*" in word:
                word, text = word.split("*", 1)
                if not text.isdigit() or int(text) == 0:
                    fail(path, number, "bad-weight")
                weight = int(text)
            if word.startswith("@"):
                if word not in GROUPS:
                    fail(path, number, "unknown-group")
                for name, own in GROUPS[word]:
                    weighted.append((name, own * weight))
            else:
                check_name(word, path, number)
                weighted.append((word, weight))
    people = [pair[0] for pair in fixed + weighted]
    if len(set(people)) != len(people):
        fail(path, number, "duplicate-name")
    rest = amount - sum(pair[1] for pair in fixed)
    if rest < 0 or (rest > 0 and not weighted):
        fail(path, number, "bad-split")
    total = sum(pair[1] for pair in weighted)
    shares = dict(fixed)
    for name, weight in weighted:
        shares[name] = rest * weight // total
    left = amount - sum(shares.values())
    for name, weight in sorted(weighted, key=lambda pair: -(rest * pair[1] % total))[:left]:
        shares[name] += 1
    balances[words[2]] = balances.get(words[2], 0) + amount
    for name in shares:
        balances[name] = balances.get(name, 0) - shares[name]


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
        elif len(words) >= 4 and words[1] == "group":
            members = []
            for word in words[3:]:
                if "=" in word or word.startswith("@"):
                    fail(path, number, "bad-entry")
                weight = 1
                if "*" in word:
                    word, text = word.split("*", 1)
                    if not text.isdigit() or int(text) == 0:
                        fail(path, number, "bad-weight")
                    weight = int(text)
                check_name(word, path, number)
                if word in [member[0] for member in members]:
                    fail(path, number, "duplicate-name")
                members.append((word, weight))
            GROUPS[words[2]] = members
        elif len(words) == 4 and words[1] == "currency":
            if not re.fullmatch(r"[A-Z]{3}", words[2]) or not re.fullmatch(r"[0-4]", words[3]):
                fail(path, number, "bad-currency")
            if words[2] in DECIMALS.keys():
                fail(path, number, "duplicate-currency")
            DECIMALS[words[2]] = int(words[3])
        else:
            fail(path, number, "bad-entry")
    return balances


def main():
    command, path = sys.argv[1:3]
    balances = load(path)
    names = sorted(balances)
    if command == "balances":
        everyone = set(names)
        for code in FOREIGN:
            everyone.update(FOREIGN[code])
        for name in sorted(everyone):
            if name in balances:
                print(name, show(balances[name]))
            for code in sorted(FOREIGN):
                if name in FOREIGN[code]:
                    print(name, show_foreign(FOREIGN[code][name], code))
        return
    while any(balances.values()):
        debtor = min(names, key=balances.get)
        creditor = max(names, key=balances.get)
        amount = min(-balances[debtor], balances[creditor])
        balances[debtor] += amount
        balances[creditor] -= amount
        print(debtor, "pays", creditor, show(amount))
    for code in sorted(FOREIGN):
        balances = FOREIGN[code]
        names = sorted(balances)
        while any(balances.values()):
            debtor = min(names, key=balances.get)
            creditor = max(names, key=balances.get)
            amount = min(-balances[debtor], balances[creditor])
            balances[debtor] += amount
            balances[creditor] -= amount
            print(debtor, "pays", creditor, show_foreign(amount, code))


main()
