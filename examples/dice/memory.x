/* QEMU's micro:bit, with 64 KiB of RAM. The stack lies at the bottom, so that an overflow faults
   instead of changing the world. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  STACK : ORIGIN = 0x20000000, LENGTH = 16K
  RAM   : ORIGIN = 0x20004000, LENGTH = 48K
}
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
