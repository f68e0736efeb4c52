"""When GitLab runs a job: its `rules`, `only` and `except`."""

import re
from dataclasses import dataclass
from typing import Any

from sabotage.audit.discovery.expressions import Context
from sabotage.audit.discovery.found import expand_braces, listed, mapping
from sabotage.audit.guards import Stage

_COMMON = {"CI": "true", "CI_DEFAULT_BRANCH": "main", "CI_COMMIT_MESSAGE": "Make a change"}
_ON_MAIN = {"CI_COMMIT_BRANCH": "main", "CI_COMMIT_REF_NAME": "main"}
_REQUEST = {"CI_MERGE_REQUEST_ID": "1", "CI_MERGE_REQUEST_IID": "1", "CI_COMMIT_REF_NAME": "change"}


@dataclass(frozen=True)
class Pipeline:
    """A kind of pipeline. `refs` are the words by which `only` and `except` know it."""

    source: str
    stage: Stage
    variables: dict[str, str]
    refs: tuple[str, ...]


PIPELINES = (
    Pipeline("merge_request_event", "ci", _REQUEST, ("merge_requests",)),
    Pipeline("push", "ci", _ON_MAIN, ("branches", "pushes", "main", "master")),
    Pipeline("schedule", "scheduled", _ON_MAIN, ("branches", "schedules", "main", "master")),
)


def deciding_rule(
    holder: dict[Any, Any], rules: list[Any], pipeline: Pipeline, variables: dict[str, str]
) -> dict[Any, Any] | None:
    """A job's or workflow's settings, under the first rule that fits. None if it does not run.

    Raises Unknown.
    """
    known = _COMMON | variables | pipeline.variables | {"CI_PIPELINE_SOURCE": pipeline.source}
    fitting = (rule for rule in map(mapping, rules) if _holds(rule.get("if", "true"), known))
    rule = next(fitting, None) if rules else _from_only(holder, pipeline)
    if rule is None or (holder | rule).get("when") in ("never", "manual", "on_failure"):
        return None
    return holder | rule


def changes_of(rule: dict[Any, Any]) -> tuple[str, ...]:
    """The rule's path filter."""
    given = rule.get("changes")
    patterns = listed(mapping(given).get("paths", given))
    return tuple(each for pattern in patterns for each in expand_braces(str(pattern)))


def _from_only(job: dict[Any, Any], pipeline: Pipeline) -> dict[Any, Any] | None:
    only, barred = (_refs(job.get(key), pipeline) for key in ("only", "except"))
    return None if only is False or barred else {"changes": mapping(job.get("only")).get("changes")}


def _refs(given: object, pipeline: Pipeline) -> bool | None:
    """Whether a list names this pipeline. None if there is no list."""
    refs = listed(given.get("refs") if isinstance(given, dict) else given)
    return any(ref in pipeline.refs for ref in refs) if refs else None


def _holds(condition: object, known: dict[str, str]) -> bool:
    """Work a condition out as one of GitHub's, which has the same operators but for patterns."""

    def matches(use: re.Match[str]) -> str:
        flags = re.IGNORECASE if use[4] else 0
        try:
            return str(bool(re.search(use[3], known.get(use[1], ""), flags)) == (use[2] == "="))
        except re.error:
            return use[0]

    text = re.sub(r"\$(\w+) *([=!])~ */((?:\\.|[^/])*)/(i?)", matches, str(condition))
    text = re.sub(r'"([^"\']*)"', r"'\1'", re.sub(r"\$\{?(\w+)\}?", r"matrix.\1", text))
    # A variable that is not set is empty, as one of a matrix is.
    return Context({}).having("matrix", known).holds(text)
