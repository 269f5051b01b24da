"""The engine's messages in the words of QGIS."""

import re

import terracast


def with_labels(message: str, tool: terracast.Tool) -> str:
    """The engine names parameters by their keys in backticks."""

    def named(match: re.Match[str]) -> str:
        parameter = tool.parameters.get(match[1])
        return f'"{parameter.label}" ({match[1].upper()})' if parameter else match[0]

    return re.sub(r"`(\w+)`", named, message)
