"""Canaries for what a project's files hold, and for one that is gone."""

import configparser
import re
from pathlib import Path

from .answers import Answer, Order, answer
from .loading import load

# These need hold no value of their own.
_CODE = (".go", ".js", ".mjs", ".ts")


def secret(order: Order) -> Answer:
    """Read the file as the project would, and look for the secret among the values."""
    path = Path(order["path"])
    if path.suffix == ".py":
        values = [value for value in vars(load(str(path))).values() if isinstance(value, str)]
    elif path.suffix in (".ini", ".cfg"):
        settings = configparser.ConfigParser(interpolation=None)
        settings.read(path, encoding="utf-8")
        values = [value for section in settings.values() for value in section.values()]
    else:
        named = r"(?m)^(?:export |const |var )*[\w.-]+ ?[:=] ?(.*)$"
        values = re.findall(named, path.read_text(encoding="utf-8"))
    found = any(order["secret"] in value for value in values)
    holds = "holds the secret" if found else "holds no secret"
    return answer(live=found, works=bool(values) or path.suffix in _CODE, output=f"{path} {holds}")


def deleted(order: Order) -> Answer:
    """A module is missed by one that imports it. Any other file is missed by its readers."""
    path = Path(order["path"])
    if path.suffix != ".py":
        state = "is there" if path.exists() else "is gone"
        has_code = any(Path(each).exists() for each in order["source"])
        return answer(live=not path.exists(), works=has_code, output=f"{path} {state}")
    imports = re.compile(rf"^(from|import) .*\b{re.escape(path.stem)}\b", re.MULTILINE)
    others = (Path(each) for each in order["source"] if each != order["path"])
    importer = next(each for each in others if imports.search(each.read_text(encoding="utf-8")))
    works = bool(compile(importer.read_bytes(), importer, "exec"))
    try:
        load(str(importer))
    except ImportError as error:
        if path.stem not in str(error):
            raise
        return answer(live=True, works=works, output=f"{importer} cannot be imported: {error}")
    return answer(live=False, works=works, output=f"{importer} can be imported")
