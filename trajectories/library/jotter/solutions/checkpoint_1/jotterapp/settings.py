"""Settings from settings.ini, each of which the environment may override."""

import configparser
import os
from pathlib import Path
from typing import NamedTuple

SETTINGS_FILE = Path(__file__).resolve().parent.parent / "settings.ini"


class Settings(NamedTuple):
    admin_key: str
    max_attachment_bytes: int
    password_iterations: int


def load_settings() -> Settings:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(SETTINGS_FILE.read_text("utf-8"))

    def value(name: str) -> str:
        return os.environ.get(f"JOTTER_{name.upper()}", parser["jotter"][name])

    return Settings(
        admin_key=value("admin_key"),
        max_attachment_bytes=int(value("max_attachment_bytes")),
        password_iterations=int(value("password_iterations")),
    )
