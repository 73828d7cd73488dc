"""A table for people to open in a spreadsheet program. No cell can become a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

Table = Iterable[Sequence[str | float]]


def as_csv(rows: Table) -> bytes:
    def as_text(cell: str | float) -> str | float:
        return f"'{cell}" if str(cell).lstrip().startswith(("=", "+", "-", "@")) else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a code page


def as_xlsx(rows: Table, widths: Sequence[int]) -> bytes:
    """The first row is the header. `widths` are those of the columns, in characters."""
    from openpyxl import Workbook, styles, utils  # noqa: PLC0415  (slow to import)

    book, data = Workbook(), io.BytesIO()
    sheet, wrapped = book.worksheets[0], styles.Alignment(vertical="top", wrap_text=True)
    for row in rows:
        sheet.append(list(row))
    for cell in (cell for cells in sheet.iter_rows() for cell in cells):
        cell.alignment = wrapped
        if isinstance(cell.value, str):
            cell.data_type = "s"
    for number, width in enumerate(widths, start=1):
        sheet.column_dimensions[utils.get_column_letter(number)].width = width
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    book.save(data)
    return data.getvalue()
