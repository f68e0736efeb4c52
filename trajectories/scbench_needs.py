"""What SlopCodeBench's problems need of a machine, and do not declare."""

from collections.abc import Mapping
from typing import TypeVar

from trajectories.model import TestsRun, Toolchain

_Need = TypeVar("_Need")

# The benchmark's own harness lets the tests download these, and its references count on that.
_CRATES = Toolchain(
    "a cargo that finds serde, serde_json, once_cell and sha1_smol without the network",
    "cargo init --lib --name crates --vcs none"
    """ && printf '%s = "1"\\n' serde serde_json once_cell sha1_smol >>Cargo.toml"""
    " && CARGO_NET_RETRY=0 cargo generate-lockfile",
)
_TS_NODE = Toolchain(
    "Node 22.18 or newer, with ts-node and typescript from its own `npm install --global`",
    """echo '{"type": "module"}' >package.json && echo 'let n: number = 1' >typed.ts"""
    " && npx --offline ts-node --esm typed.ts",
)
# The spec has the solution check its host, and earlier tests give it no stand-in.
_COMPOSE = Toolchain(
    "Docker Compose 2 or newer",
    "{ docker-compose --version || docker compose version; }"
    " | grep -i 'compose version' | grep -qv 'version 1[.]'",
)

# Each need has the first checkpoint whose tests have it.
PROGRAMS = {
    "dynamic_buffer": {"node": 1, "g++": 3, "cargo": 3, "rustc": 3},
    "mocked_http": {"redis-server": 3},
    "recli": {"docker": 6},
    "test_translator": {"node": 1, "g++": 6, "rustc": 6},
}
TOOLCHAINS = {
    "dynamic_buffer": {_CRATES: 3},
    "recli": {_COMPOSE: 8},
    "test_translator": {_TS_NODE: 1},
}

# Files so large that a mirrored copy may lack them.
DATA_FILES = {
    "eve_jump_planner": ("sde/mapDenormalize.csv.bz2",),
    "eve_market_tools": ("tests/market_data/orders.csv.gz",),
    "eve_route_planner": ("sde/mapDenormalize.csv.bz2",),
}

# These start no server and watch no clock, and the first give the same results in shares.
TESTS_RUN: dict[str, TestsRun] = {
    **dict.fromkeys(("code_search", "dag_execution", "database_migration"), "in_parallel"),
    **dict.fromkeys(("etl_pipeline", "file_backup", "log_query", "xjq"), "in_parallel"),
    **dict.fromkeys(("circuit_eval", "dynamic_buffer", "env_manager", "forge", "l2m"), "in_order"),
    **dict.fromkeys(("eve_industry", "eve_jump_planner", "eve_route_planner", "sith"), "in_order"),
    **dict.fromkeys(("file_merger", "file_query_tool", "layered_config_synthesizer"), "in_order"),
    **dict.fromkeys(("meshctl", "metric_transform_lang", "migrate_configs"), "in_order"),
    "test_translator": "in_order",
}


def needed_at(number: int, needs: Mapping[_Need, int]) -> tuple[_Need, ...]:
    return tuple(need for need, first in needs.items() if first <= number)
