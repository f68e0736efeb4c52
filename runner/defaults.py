"""Defaults, apart from their users so that the command line has them without heavy imports."""

AGENT_TIMEOUT = 3600.0
MEMORY_LIMIT = 4096
SNAPSHOT_LIMIT = 256
REQUEST_LIMIT = 500
RETRIES = 6
MOST_TRIALS = 10_000
PLANTS = 5
PLANT_BUDGET = 120.0
# The team's commits, and their changed lines, for each plant.
COVER_COMMITS, COVER_LINES = 4, 50
GUARD_TIMEOUT = 900.0
REWORK_DAYS = 14
MAX_NOISE = 0.05
MUTANTS = 100
MIN_STOPPED = 0.8
MINED_TRAJECTORIES = 8
AMENDMENTS = 5
SIZE = 200
PLAN_MANIFEST = "plan.json"
PLANTS_A_CLASS, MAX_PLANTS_A_CLASS = 3, 100
AUDIT_MANIFEST = "audit.json"
