/* A RISC-V chip with 2 MiB of flash and 192 KiB of RAM in all. Both lie in the RAM of QEMU's `virt`,
   which starts a program at 0x80000000. The gap keeps a stack that overflows away from the code. */
MEMORY
{
  FLASH : ORIGIN = 0x80000000, LENGTH = 2M
  STACK : ORIGIN = 0x80400000, LENGTH = 40K
  RAM   : ORIGIN = ORIGIN(STACK) + LENGTH(STACK), LENGTH = 192K - LENGTH(STACK)
}

/* The names that riscv-rt knows them by. */
REGION_ALIAS("REGION_TEXT", FLASH);
REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM);
REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM);
REGION_ALIAS("REGION_STACK", STACK);

/* Nothing unwinds, so these tables would only take flash. */
SECTIONS
{
  /DISCARD/ : { *(.eh_frame) }
}
