"""The engine's messages and help in the words of QGIS."""

import html
import re
from typing import Any

from .about import plugin_version
from .engine.catalogue import Figure, Tool
from .engine.errors import NoEngine


def message_of(error: Exception) -> str:
    if not isinstance(error, NoEngine):
        return str(error) or type(error).__name__
    return (
        f"{error} Install the engine {plugin_version()} under Raster > Terracast > Engine, or "
        "choose its program there, or put that program on the PATH."
    )


def with_labels(message: str, tool: Tool) -> str:
    """The engine names parameters by their keys in backticks."""

    def named(match: re.Match[str]) -> str:
        parameter = tool.parameters.get(match[1])
        return f'"{parameter.label}" ({match[1].upper()})' if parameter else match[0]

    return re.sub(r"`(\w+)`", named, message)


def help_for(tool: Tool) -> str:
    """In the dialog's order, which has the outputs last. QGIS makes a paragraph of each line."""

    def entry(name: str, text: str) -> str:
        return f"<b>{name}</b>: {html.escape(text, quote=False)}"

    example = "; ".join(
        f"{tool.parameters[key].label} = {value}" for key, value in tool.example.items()
    )
    lines = [html.escape(text, quote=False) for text in (tool.summary, tool.help)]
    lines.append(entry("Example", example))
    for parameter in sorted(tool.parameters.values(), key=lambda each: each.is_output):
        if not parameter.advanced:
            unit = f" ({parameter.unit})" if parameter.unit else ""
            lines.append(entry(parameter.label + unit, parameter.help))
    lines.append("Point at an advanced parameter to see its help.")
    return "\n".join(lines)


def account_of(summary: dict[str, Any], tool: Tool) -> list[str]:
    """For the log, where QGIS lists the figures only by their keys and with every digit."""
    times = ", ".join(f"{step} {time:.2f} s" for step, time in summary["seconds"].items())
    lines = [f"Ran on {summary['device']}: {times}"]
    if parts := summary.get("parts"):
        resumed = f", of which {parts['resumed']} were resumed" if parts["resumed"] else ""
        lines.append(f"In {parts['all']} parts{resumed}")
    for figure in tool.figures:
        if (value := summary.get(figure.key)) is not None:
            lines.append(f"{figure.label}: {value:{_format_of(figure, value)}}")
    return lines


def _format_of(figure: Figure, value: Any) -> str:
    if figure.is_text:
        return ""
    if figure.digits > 6:
        return f".{figure.digits}g"
    return ",.0f" if figure.is_count or abs(value) >= 1000 else ".4g"
