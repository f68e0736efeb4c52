"""Programs that come first on a guard's PATH, so that a team's commands run as they are written.

An audit has installed everything beforehand. So `poetry run X` and its like only start X, and an
install into the project's environment does nothing.
"""

from pathlib import Path

_COMMON = """#!/bin/sh
real() {
    name=$1; shift; IFS=:
    for folder in $PATH; do
        [ "$folder/$name" = "$0" ] || [ ! -x "$folder/$name" ] || exec "$folder/$name" "$@"
    done
    echo "$name: not found" >&2; exit 127
}
start() {
    while :; do
        case $1 in
            -m|--module) shift; exec python -m "$@" ;;
            --with|-w|--from|--spec|--python|-p|--group|--only-group|--no-group|--extra|--package \\
                |--resolution|--with-requirements|--with-editable) shift 2 ;;
            --directory) cd "$2" && shift 2 || exit ;;
            -*) shift ;;
            *.py) exec python "$@" ;;
            *) name=${1%%[@=[]*}; shift; exec "$name" "$@" ;;
        esac
    done
}
is_installed() { [ "$VIRTUAL_ENV" = "$LONGWATCH_ENVIRONMENT" ]; }
"""
_MANAGER = """
case $1 in
    run) shift; start "$@" ;;
    install|sync) exit 0 ;;
esac
real "${0##*/}" "$@"
"""
_PIP = '[ "$1" = install ] && is_installed || real "${0##*/}" "$@"\n'
_SCRIPTS = {
    **dict.fromkeys(("poetry", "pdm", "pipenv", "pipx"), _MANAGER),
    **dict.fromkeys(("pip", "pip3"), _PIP),
    "uv": """
is_installed && case "$1 $2" in
    "tool run") shift 2; exec uvx "$@" ;;
    "run "*) shift; start "$@" ;;
    "sync "*|"pip install"|"tool install") exit 0 ;;
esac
real uv "$@"
""",
    "uvx": '[ -z "$LONGWATCH_SET_UP" ] || start "$@"\nVIRTUAL_ENV= exec uv tool run "$@"\n',
    "nox": '[ -z "$LONGWATCH_NOX" ] || real nox "$LONGWATCH_NOX" --envdir "$LONGWATCH_ENVS" "$@"\n'
    'real nox "$@"\n',
    "pre-commit": """
[ -n "$LONGWATCH_HOOKS" ] && case $1 in
    run|install-hooks) task=$1; shift; real pre-commit "$task" --config "$LONGWATCH_HOOKS" "$@" ;;
esac
real pre-commit "$@"
""",
}


def write_stand_ins(folder: Path) -> None:
    folder.mkdir()
    for name, script in _SCRIPTS.items():
        (folder / name).write_text(_COMMON + script, encoding="utf-8")
        (folder / name).chmod(0o755)
