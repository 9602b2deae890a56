/* The stack comes first, so that an overflow leaves RAM instead of changing the world. */
_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);

/* The world's block is all the RAM after the statics. There is no heap. */
_statics_start = ORIGIN(RAM);
_block_end = ORIGIN(RAM) + LENGTH(RAM);
