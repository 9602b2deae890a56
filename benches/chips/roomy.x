/* All that QEMU's Cortex-M4 board has, so that `level` can measure what no real chip of its kind would hold. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  STACK : ORIGIN = 0x20000000, LENGTH = 64K
  RAM   : ORIGIN = ORIGIN(STACK) + LENGTH(STACK), LENGTH = 4M - LENGTH(STACK)
}
