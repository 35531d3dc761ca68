"""Answers that a browser saves as a file."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from flask import Response

_FORMULA_STARTS = ("=", "+", "-", "@")


def download(file: str, content: bytes, mimetype: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{file}"'}
    return Response(content, mimetype=mimetype, headers=headers)


def spreadsheet(
    file: str, columns: Sequence[str], rows: Iterable[Mapping[str, object]]
) -> Response:
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons cannot find a formula inside a name.
    sheet = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    sheet.writerow(columns)
    sheet.writerows([_no_formula(row[column]) for column in columns] for row in rows)
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    return download(file, text.getvalue().encode("utf-8-sig"), "text/csv")


def _no_formula(cell: object) -> object:
    if isinstance(cell, str) and unicodedata.normalize("NFKC", cell).startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
