"""A report as a list of blocks of plain text, and those blocks as Markdown."""

import re
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass
class Heading:
    level: int
    text: str


@dataclass
class Paragraph:
    text: str


@dataclass
class Items:
    lines: list[str]


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    numbers: range  # the columns that align right


@dataclass
class Image:
    file: str
    caption: str


@dataclass
class Folded:
    """Blocks that a page hides until asked."""

    summary: str
    blocks: list["Block"]


Block = Heading | Paragraph | Items | Table | Image | Folded

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")
# An underscore inside a word is plain text already.
_MARKUP = re.compile(r"[\\`*\[\]|$~<>&#]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_WIDEST_PADDING = 60


def one_line(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def _escape(text: str) -> str:
    return _MARKUP.sub(lambda mark: _ENTITIES.get(mark[0], "\\" + mark[0]), one_line(text))


def _table(table: Table) -> str:
    """Padded, so that it reads in a terminal too."""
    columns = []
    for index, column in enumerate(zip(table.header, *table.rows, strict=True)):
        escaped = {cell: _escape(cell) for cell in set(column)}
        width = max(3, min(_WIDEST_PADDING, max(map(len, escaped.values()))))
        right = index in table.numbers
        cells = [(str.rjust if right else str.ljust)(escaped[cell], width) for cell in column]
        cells.insert(1, "-" * (width - 1) + (":" if right else "-"))
        columns.append(cells)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True))


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_escape(text)}"
        case Paragraph(text):
            return _escape(text)
        case Items(lines):
            return "\n".join(f"- {_escape(line)}" for line in lines)
        case Table():
            return _table(block)
        case Image(file, caption):
            return f"![{_escape(caption)}]({file})"
        case Folded(_, blocks):
            return markdown(blocks).rstrip()


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks))) + "\n"
