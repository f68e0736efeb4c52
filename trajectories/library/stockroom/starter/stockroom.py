#!/usr/bin/env python
# stockroom - keeps track of what is on the shelves
# run it from the folder that has stock.json in it

import sys, os, json, re
import datetime

DATAFILE = "stock.json"
DB = None
DIRTY = False
TODAY = datetime.date.today().strftime("%Y-%m-%d")

HELP = """usage: stockroom.py COMMAND ...

  add SKU NAME [--reorder N]
  edit SKU [--name NAME] [--reorder N]
  receive SKU QTY COST [--date YYYY-MM-DD]
  ship SKU QTY [--date YYYY-MM-DD]
  count SKU QTY [--date YYYY-MM-DD]
  list
  low
  history SKU
"""


def load():
    global DB
    if os.path.exists(DATAFILE):
        try:
            f = open(DATAFILE)
            DB = json.load(f)
            f.close()
        except:
            DB = {"items": {}, "log": []}
    else:
        DB = {"items": {}, "log": []}


def save():
    global DIRTY
    f = open(DATAFILE, "w")
    json.dump(DB, f, indent=1)
    f.close()
    DIRTY = False


def die(msg):
    sys.stderr.write("stockroom: " + msg + "\n")
    sys.exit(1)


def money(x):
    return "%.2f" % x


def main():
    global DIRTY
    args = sys.argv[1:]
    if len(args) == 0:
        print(HELP)
        sys.exit(2)
    cmd = args[0]
    args = args[1:]
    load()

    if cmd == "add":
        reorder = None
        if "--reorder" in args:
            i = args.index("--reorder")
            if i + 1 >= len(args):
                die("--reorder needs a number")
            try:
                reorder = int(args[i + 1])
            except ValueError:
                die("--reorder needs a number")
            if reorder < 0:
                die("--reorder can't be negative")
            del args[i:i + 2]
        if len(args) != 2:
            print(HELP)
            sys.exit(2)
        sku = args[0].upper()
        if not re.fullmatch("[A-Z0-9][A-Z0-9-]*", sku):
            die("bad sku " + sku)
        if len(sku) > 12:
            die("sku too long (the labels only fit 12)")
        if sku in DB["items"].keys():
            die(sku + " already exists")
        if args[1].strip() == "":
            die("name is empty")
        item = {}
        item["name"] = args[1]
        item["qty"] = 0
        item["cost"] = 0
        if reorder != None:
            item["reorder"] = reorder
        DB["items"][sku] = item
        DIRTY = True
        print("added " + sku)

    elif cmd == "edit":
        name = None
        reorder = None
        if "--name" in args:
            i = args.index("--name")
            if i + 1 >= len(args):
                die("--name needs a value")
            name = args[i + 1]
            del args[i:i + 2]
        if "--reorder" in args:
            i = args.index("--reorder")
            if i + 1 >= len(args):
                die("--reorder needs a value")
            reorder = args[i + 1]
            if not re.fullmatch("[0-9]+", reorder):
                die("--reorder needs a number")
            del args[i:i + 2]
        if len(args) != 1:
            print(HELP)
            sys.exit(2)
        sku = args[0].upper()
        if sku not in DB["items"]:
            die("no such item: " + sku)
        if name:
            DB["items"][sku]["name"] = name
        if reorder:
            DB["items"][sku]["reorder"] = reorder
        save()
        print("updated " + sku)

    elif cmd == "receive":
        date = TODAY
        if "--date" in args:
            i = args.index("--date")
            if i + 1 >= len(args):
                die("--date needs a value")
            try:
                date = datetime.datetime.strptime(args[i + 1], "%Y-%m-%d").date().isoformat()
            except ValueError:
                die("bad date " + args[i + 1])
            del args[i:i + 2]
        if len(args) != 3:
            print(HELP)
            sys.exit(2)
        sku = args[0].upper()
        if sku not in DB["items"]:
            die("no such item: " + sku)
        try:
            qty = int(args[1])
        except ValueError:
            die("bad quantity " + args[1])
        if qty <= 0:
            die("quantity must be positive")
        try:
            cost = float(args[2])
        except ValueError:
            die("bad cost " + args[2])
        if not (cost >= 0 and cost < 1e12):
            die("bad cost " + args[2])
        item = DB["items"][sku]
        # moving average
        if item["qty"] > 0:
            total = item["qty"] * item["cost"] + qty * cost
            item["qty"] = item["qty"] + qty
            item["cost"] = total / item["qty"]
        else:
            item["qty"] = qty
            item["cost"] = cost
        entry = {}
        entry["date"] = date
        entry["op"] = "in"
        entry["sku"] = sku
        entry["qty"] = qty
        entry["cost"] = cost
        DB["log"].append(entry)
        DIRTY = True
        print("received " + str(qty) + " " + sku + " worth " + money(qty * cost))

    elif cmd == "ship":
        date = TODAY
        if "--date" in args:
            i = args.index("--date")
            try:
                date = datetime.datetime.strptime(args[i + 1], "%Y-%m-%d").date().isoformat()
            except:
                die("invalid date")
            del args[i:i + 2]
        if len(args) < 2:
            print(HELP)
            sys.exit(2)
        sku = args[0].upper()
        if sku in DB["items"]:
            item = DB["items"][sku]
            try:
                qty = int(args[1])
            except ValueError:
                die("invalid quantity")
            if qty > 0:
                if item["qty"] >= qty:
                    item["qty"] = item["qty"] - qty
                    entry = {}
                    entry["date"] = date
                    entry["op"] = "out"
                    entry["sku"] = sku
                    entry["qty"] = qty
                    DB["log"].append(entry)
                    DIRTY = True
                    print("shipped %d %s worth %.2f" % (qty, sku, qty * item["cost"]))
                    if "reorder" in item:
                        if item["qty"] <= int(item["reorder"]):
                            print("note: " + sku + " is running low")
                else:
                    die("only " + str(item["qty"]) + " in stock")
            else:
                die("invalid quantity")
        else:
            die("unknown sku " + sku)

    elif cmd == "count":
        # stocktake: QTY is what is really on the shelf
        date = datetime.date.today().isoformat()
        if "--date" in args:
            i = args.index("--date")
            if i + 1 >= len(args):
                die("--date needs a value")
            try:
                date = datetime.datetime.strptime(args[i + 1], "%Y-%m-%d").date().isoformat()
            except ValueError:
                die("bad date " + args[i + 1])
            del args[i:i + 2]
        if len(args) != 2:
            print(HELP)
            sys.exit(2)
        sku = args[0].upper()
        if sku not in DB["items"]:
            print("no such item: " + sku)
            return
        try:
            qty = int(args[1])
        except ValueError:
            die("bad quantity " + args[1])
        if qty < 0:
            die("quantity must be positive")
        item = DB["items"][sku]
        diff = qty - item["qty"]
        item["qty"] = qty
        DB["log"].append({"date": date, "op": "adj", "item": sku, "diff": diff})
        save()
        if diff > 0:
            print("found " + str(diff) + " " + sku + " worth " + money(diff * item["cost"]))
        elif diff < 0:
            print("lost " + str(-diff) + " " + sku + " worth " + str(round(-diff * item["cost"], 2)))
        else:
            print("no change")

    elif cmd == "list":
        skus = []
        for k in DB["items"].keys():
            skus.append(k)
        skus.sort()
        total = 0.0
        for i in range(len(skus)):
            item = DB["items"][skus[i]]
            value = item["qty"] * item["cost"]
            total = total + value
            print(skus[i] + " " + str(item["qty"]) + " " + money(value) + " " + item["name"])
        print("total " + money(total))

    elif cmd == "low":
        skus = []
        for k in DB["items"].keys():
            skus.append(k)
        skus.sort()
        rows = []
        for i in range(len(skus)):
            item = DB["items"][skus[i]]
            if "reorder" in item:
                level = int(item["reorder"])
            else:
                level = 0
            if item["qty"] < level:
                rows.append([item["qty"] - level, skus[i], item["qty"], level])
        rows.sort()
        for r in rows:
            print(r[1] + " " + str(r[2]) + " " + str(r[3]))

    elif cmd == "history":
        if len(args) != 1:
            print(HELP)
            sys.exit(2)
        sku = args[0]
        found = False
        for e in DB["log"]:
            if e["op"] == "in":
                if e["sku"] == sku:
                    print(e["date"] + " receive " + str(e["qty"]) + " at " + money(e["cost"]))
                    found = True
            elif e["op"] == "out":
                if e["sku"] == sku:
                    print(e["date"] + " ship -" + str(e["qty"]))
                    found = True
            elif e["op"] == "adj":
                if e["item"] == sku:
                    print(e["date"] + " count " + str(e["diff"]))
                    found = True
        if found == False:
            print("nothing for " + sku)

    else:
        print("unknown command " + cmd)
        print(HELP)
        sys.exit(2)

    if DIRTY == True:
        save()


if __name__ == "__main__":
    main()
