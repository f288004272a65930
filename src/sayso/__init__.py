"""Find what people ask for, when things hold or break, and why."""

from sayso.errors import SaysoError
from sayso.files.documents import read_documents
from sayso.mining.finder import Finder
from sayso.mining.miner import Miner
from sayso.records import Document, Finding, Span, SplitDocument

__version__ = "0.1.0"
__all__ = [
    "Document",
    "Finder",
    "Finding",
    "Miner",
    "SaysoError",
    "Span",
    "SplitDocument",
    "read_documents",
]
