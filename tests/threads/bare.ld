ENTRY(boot)

SECTIONS
{
	.text 0 : { KEEP(*(.vectors)) *(.text* .rodata*) }
	.ARM.exidx : { *(.ARM.exidx*) }
	.data 0x20000000 : { *(.data* .bss*) }
}
