"""Starts the service."""

import argparse
from pathlib import Path

from jotterapp.server import Server
from jotterapp.service import Service
from jotterapp.settings import load_settings


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve notes over HTTP.")
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the data")
    arguments = parser.parse_args()
    arguments.data.mkdir(parents=True, exist_ok=True)
    with Server(arguments.port, Service(arguments.data, load_settings())) as server:
        server.serve_forever()
