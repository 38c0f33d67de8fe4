/* All that is only read. A link script includes this in one of its sections. */

*(.rodata .rodata.* .srodata .srodata.*)
*(.ARM.extab* .gcc_except_table*)
. = ALIGN(4);
__preinit_array_start = .;
KEEP(*(.preinit_array))
__preinit_array_end = .;
__init_array_start = .;
KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
KEEP(*(.init_array))
__init_array_end = .;
cb_build_id_note = .;
KEEP(*(.note.gnu.build-id))
