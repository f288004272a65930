"""Writing an analysis's tables and figures."""

from collections.abc import Sequence
from pathlib import Path

from sayso.evaluation.description.analysis import LAYOUTS, Analysis
from sayso.evaluation.description.figures import FIGURES, draw
from sayso.files.writers import write_records


def files_in(folder: Path, format: str) -> list[Path]:
    """Every file that `write_folder` writes."""
    return [folder / name for name in (*(f"{table}.{format}" for table in LAYOUTS), *FIGURES)]


def write_folder(analyses: Sequence[Analysis], folder: Path, format: str = "csv") -> None:
    """The same files are written every time, so none is left over from an earlier input."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, layout in LAYOUTS.items():
        records = [record for analysis in analyses for record in analysis.tables[name]]
        write_records(records, layout, format, folder / f"{name}.{format}")
    for name, panel in FIGURES.items():
        draw(analyses, panel, folder / name)
