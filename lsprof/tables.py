"""Result tables as text, CSV and JSON, for the command line and for downloads alike."""

import csv
from html import escape

import pandas as pd

_FORMULA_SIGN = "[=+\\-@＝＋－＠]"
_FORMULA_START = f"[\\s\u00a0\u3000]*{_FORMULA_SIGN}|[\t\r]"
# A spreadsheet that expects another separator starts a new cell after these, whatever is quoted.
_FORMULA_WITHIN = f'([;\t\r\n])([ "\u00a0\u3000]*{_FORMULA_SIGN})'
_PLAIN_NUMBERS = r"-[\d.]+(?:, ?-?[\d.]+)?"
_CONTROL_CHARACTER = r"[\x00-\x1f\x7f-\x9f]"


def _text_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame if pd.api.types.infer_dtype(frame[name]) in ("string", "categorical")]


def _disarm(cells: pd.Series) -> pd.Series:
    text = cells.astype("str").str.replace(_FORMULA_WITHIN, r"\1'\2", regex=True)
    risky = text.str.match(_FORMULA_START) & ~text.str.fullmatch(_PLAIN_NUMBERS)
    return text.mask(risky, "'" + text)


def to_csv(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV in which no text can run as a spreadsheet formula: such cells get a leading apostrophe."""
    safe = frame.assign(**{name: _disarm(frame[name]) for name in _text_columns(frame)})
    safe.columns = pd.Index(_disarm(pd.Series(frame.columns)))
    text = safe.to_csv(index=False, header=header, lineterminator="\n")
    if "\r" in text:  # which ends a row for most readers, yet is not quoted by default
        return safe.to_csv(index=False, header=header, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    return text


def to_json(frame: pd.DataFrame) -> str:
    """A JSON array with an object a row, and all text exactly as it is."""
    return frame.to_json(orient="records", force_ascii=False, double_precision=15)


def to_html(caption: str, frame: pd.DataFrame) -> str:
    """A sentence and the table's first and last rows, for a notebook."""
    table = frame.to_html(max_rows=20, index=False, na_rep="", float_format="{:.3g}".format)
    return f"<p>{escape(caption)}</p>{table}"


def to_text(frame: pd.DataFrame) -> str:
    """Aligned columns for a terminal, with control characters made harmless."""
    columns = []
    for name in frame:
        cells = frame[name]
        shown = cells.map("{:.4g}".format) if pd.api.types.is_float_dtype(cells) else cells.astype("str")
        lines = pd.Series([str(name), *shown.where(cells.notna(), "")], dtype="str")
        lines = lines.str.replace(_CONTROL_CHARACTER, "?", regex=True)
        side = "left" if pd.api.types.is_numeric_dtype(cells) else "right"
        columns.append(lines.str.pad(int(lines.str.len().max()), side=side))
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
