"""An analysis as one page, or as a table."""

from sayso.report.outputs import write_report

__all__ = ["write_report"]
