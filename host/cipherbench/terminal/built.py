"""What `cipherbench run --build-only` prints."""

from cipherbench.terminal import table
from cipherbench.workflows.run import Built


def show(built: Built) -> None:
    out = table.console()
    if built.footprints:
        shown = table.plain_table(["case", "flash", "static RAM"])
        for column in shown.columns[1:]:
            column.justify = "right"
        for one in built.footprints:
            shown.add_row(one.case, f"{one.flash_bytes:,}", f"{one.ram_bytes:,}")
        out.print(shown, soft_wrap=False)
        out.print("The bytes that each case alone adds. Nothing was run, so none is verified.\n")
    for file in built.files:
        out.print(str(file))
