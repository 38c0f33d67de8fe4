/* The board's entry gives these four numbers. */
MEMORY
{
	FLASH (rx) : ORIGIN = cb_flash_start, LENGTH = cb_flash_bytes
	RAM (rwx)  : ORIGIN = cb_ram_start, LENGTH = cb_ram_bytes
}

ENTRY(cb_reset)

/* What has no segment is left alone by a loader, at a reset too. */
PHDRS
{
	text PT_LOAD;
	data PT_LOAD;
	tls PT_TLS;
}

SECTIONS
{
	.text : {
		KEEP(*(.vectors))
		*(.text .text.*)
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
	} > FLASH :text

	.ARM.exidx : { *(.ARM.exidx*) } > FLASH :text

	/* The stack comes first, so that an overflow faults instead of spoiling data. */
	.stack (NOLOAD) : {
		cb_stack_limit = .;
		. += cb_stack_bytes;
		cb_stack_top = .;
	} > RAM :NONE

	.noinit (NOLOAD) : { *(.noinit*) } > RAM :NONE

	.data : ALIGN(8) {
		cb_data_start = .;
		*(.ramfunc .ramfunc.*)
		*(.data .data.* .sdata .sdata.*)
		. = ALIGN(8);
	} > RAM AT > FLASH :data
	cb_data_source = LOADADDR(.data);

	/* The one thread's own variables. Those with a first value are copied with the data. */
	.tdata : ALIGN(8) {
		cb_tls_start = .;
		*(.tdata .tdata.*)
		cb_data_end = .;
	} > RAM AT > FLASH :data :tls

	.tbss (NOLOAD) : { *(.tbss .tbss.*) } > RAM :tls
	cb_bss_start = ADDR(.tbss);
	__arm32_tls_tcb_offset = 8;

	.bss (NOLOAD) : {
		. += SIZEOF(.tbss);
		*(.sbss .sbss.* .bss .bss.* COMMON)
		. = ALIGN(8);
		cb_bss_end = .;
	} > RAM :NONE

	/* The firmware never ends, and never unwinds. */
	/DISCARD/ : { *(.fini_array* .eh_frame*) }

	__heap_start = cb_bss_end;
	__heap_end = ORIGIN(RAM) + LENGTH(RAM);
}
