"""What a benchmark finds, and the JSON file that holds one device's findings."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

FORMAT_VERSION = 2
STORED = Path(__file__).parents[2] / "docs" / "performance"


@dataclass
class Figure:
    table: str
    """Its name in report.py's output, and in the markers of docs/performance.md."""
    workload: str
    seconds: float
    megabytes: float | None = None
    """At the peak: the GPU's for a kernel there, and otherwise the process's."""
    check: str | None = None
    peer: str | None = None
    peer_seconds: float | None = None
    floor_seconds: float | None = None
    growth: float | None = None
    """How many times as long a workload takes as one of a tenth of the size."""

    @property
    def ratio(self):
        return self.peer_seconds / self.seconds if self.peer else None


@dataclass
class Sheet:
    device: str
    hardware: str
    versions: str
    dem: str
    ceilings: dict[str, float]
    """Bytes, and operations on floats and on doubles, in a second."""
    start_seconds: float
    """Of a whole process with next to nothing to do."""
    families: dict[str, list[Figure]] = field(default_factory=dict)

    @staticmethod
    def read(path):
        try:
            stored = json.loads(path.read_text(encoding="utf-8"))
            if (version := stored.pop("format_version", None)) != FORMAT_VERSION:
                raise SystemExit(f"{path} has format_version {version}, and not {FORMAT_VERSION}.")
            families = stored.pop("families").items()
            figures = {name: [Figure(**each) for each in some] for name, some in families}
            return Sheet(**stored, families=figures)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SystemExit(f"{path} is damaged: {error!r}") from None

    def write(self, folder):
        def brief(pairs):
            return {
                key: float(f"{value:.4g}") if isinstance(value, float) else value
                for key, value in pairs
                if value is not None
            }

        stored = {"format_version": FORMAT_VERSION} | asdict(self, dict_factory=brief)
        text = json.dumps(stored, indent=1, ensure_ascii=False)
        (folder / f"{self.device}.json").write_text(text + "\n", encoding="utf-8")

    def figures_of(self, table):
        return [each for some in self.families.values() for each in some if each.table == table]
