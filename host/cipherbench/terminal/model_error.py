"""The model's error on a user's board, as text or Markdown."""

from collections.abc import Callable

from cipherbench.analysis import wording
from cipherbench.analysis.silicon import ModelError
from cipherbench.terminal.columns import Cells, aligned, escaped, markdown_table, one_line

_HEADINGS = ("Case", "Hardware", "Modelled", "Error")


def _rows(found: ModelError) -> list[Cells]:
    return [
        (
            row.name,
            wording.figure(row.hardware_cycles),
            wording.figure(row.modelled_cycles),
            f"{row.error_percent:+.2f}%",
        )
        for row in found.rows
    ]


def _sentences(found: ModelError) -> list[str]:
    return [
        f"{found.hardware.board}: cycles for one message, on the board and in version "
        f"{found.modelled.model_version} of the model. A negative error flatters the code.",
        *found.cautions,
        f"Over {len(found.rows)} rows the model is off by {found.median_percent:.2f}% at the "
        f"median, with a bias of {found.bias_percent:+.2f}%.",
        f"The worst is {found.worst.error_percent:+.2f}%, for {found.worst.name}.",
    ]


def text(found: ModelError) -> str:
    table = aligned(_HEADINGS, _rows(found), _HEADINGS[1:])
    return "\n".join([*table, "", *map(one_line, _sentences(found))])


def markdown(found: ModelError) -> str:
    table = markdown_table(_HEADINGS, _rows(found), _HEADINGS[1:])
    return "\n\n".join([*map(escaped, _sentences(found)), table])


FORMATS: dict[str, Callable[[ModelError], str]] = {"text": text, "markdown": markdown}
