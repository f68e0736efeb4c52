"""Parse YAML, unless its aliases would blow it up: 400 bytes of them can stand for a gigabyte."""

from itertools import chain
from typing import Any

import yaml

from trajectories.reading import MAX_FILE_BYTES

MAX_VALUES = 100_000


class YamlTooLarge(yaml.YAMLError):
    """The document is past a limit."""

    def __str__(self) -> str:
        return f"with its aliases written out, this is past {MAX_VALUES:,} values or 1 MiB"


def compose(text: str | bytes) -> yaml.Node | None:
    """The document's nodes. Raises YAMLError, or RecursionError for very deep nesting."""
    if len(text) > MAX_FILE_BYTES:
        raise YamlTooLarge
    root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    pending, values, characters = [root] if root else [], 0, 0
    while pending:
        node = pending.pop()
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
        else:
            is_mapping = isinstance(node, yaml.MappingNode)
            children = list(chain.from_iterable(node.value)) if is_mapping else node.value
            pending += children
            values += len(children)
        if values > MAX_VALUES or characters > MAX_FILE_BYTES:
            raise YamlTooLarge
    return root


def load_yaml(text: str | bytes) -> Any:
    """What `yaml.safe_load` gives, within the limits."""
    root = compose(text)
    return root and yaml.SafeLoader("").construct_document(root)
