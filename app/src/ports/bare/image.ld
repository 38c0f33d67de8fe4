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
		INCLUDE constants.ld
	} > FLASH :text

	.ARM.exidx : { *(.ARM.exidx*) } > FLASH :text

	INCLUDE ram.ld
}
