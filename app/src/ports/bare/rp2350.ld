/*
 * The RP2350 runs the image from SRAM, where rp2350_boot.S copies it. Each half of the SRAM has
 * banks of its own, so with code in one and data in the other, neither waits for the other.
 * catalogue/memories/rp2350.toml says where RAM begins too.
 */
MEMORY
{
	FLASH (rx)  : ORIGIN = 0x10000000, LENGTH = 4M
	CODE (rx)   : ORIGIN = 0x20000000, LENGTH = 256K
	TABLES (r)  : ORIGIN = 0x20040000, LENGTH = 112K
	RAM (rwx)   : ORIGIN = 0x2005C000, LENGTH = 152K
}

ENTRY(cb_boot)

PHDRS
{
	boot PT_LOAD;
	text PT_LOAD;
	tables PT_LOAD;
	data PT_LOAD;
	tls PT_TLS;
}

SECTIONS
{
	.boot : {
		KEEP(*(.boot))
		. = ALIGN(8);
	} > FLASH :boot

	.text : {
		cb_code_start = .;
		KEEP(*(.vectors))
		*(.text .text.*)
		. = ALIGN(8);
		cb_code_end = .;
	} > CODE AT > FLASH :text
	cb_code_source = LOADADDR(.text);

	.rodata : {
		cb_tables_start = .;
		INCLUDE constants.ld
		. = ALIGN(8);
		cb_tables_end = .;
	} > TABLES AT > FLASH :tables
	cb_tables_source = LOADADDR(.rodata);

	/DISCARD/ : { *(.ARM.exidx*) }

	INCLUDE ram.ld
}
