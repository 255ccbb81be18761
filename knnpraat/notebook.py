"""Text and tables as a notebook shows them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from knnpraat.wording import counted, printable

ROWS_SHOWN = 10


def html_block(text: str, tables: Iterable[str]) -> str:
    """The classes keep a notebook from taking the dollar signs in labels for a formula."""
    lines = "\n".join(map(_escaped, text.split("\n")))
    content = f'<pre style="white-space: pre-wrap">{lines}</pre>{"".join(tables)}'
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def html_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], total: int, title: str = ""
) -> str:
    """The rows are the first of `total`."""
    caption = f"<caption>{_escaped(title)}</caption>" if title else ""
    body = "".join(_row(cells, "td") for cells in rows)
    rest = f"<p>{counted(total - len(rows), 'more row')}</p>" if total > len(rows) else ""
    return (
        f"<table>{caption}<thead>{_row(headings, 'th')}</thead><tbody>{body}</tbody></table>{rest}"
    )


def _row(cells: Iterable[str], tag: str) -> str:
    return f"<tr>{''.join(f'<{tag}>{_escaped(cell)}</{tag}>' for cell in cells)}</tr>"


def _escaped(text: str) -> str:
    from html import escape

    return escape(printable(text))
