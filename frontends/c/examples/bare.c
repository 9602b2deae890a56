// All that yard.c needs on a Cortex-M with no C library: a vector table, `puts` and `abort`, through semihosting.

#include <stdint.h>

enum { WRITE_TEXT = 0x04, EXIT = 0x18, APPLICATION_EXIT = 0x20026, RUN_TIME_ERROR = 0x20023 };

extern uint32_t stack_top[], data_start[], data_end[], data_source[], bss_end[];
int main(void);

static void ask_host(uintptr_t operation, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

int puts(const char *text) {
    ask_host(WRITE_TEXT, (uintptr_t)text);
    ask_host(WRITE_TEXT, (uintptr_t)"\n");
    return 0;
}

_Noreturn void abort(void) {
    for (;;) {
        ask_host(EXIT, RUN_TIME_ERROR);
    }
}

void reset(void) {
    const uint32_t *source = data_source;
    for (uint32_t *word = data_start; word < bss_end; word++) {
        *word = word < data_end ? *source++ : 0;
    }
    ask_host(EXIT, main() == 0 ? APPLICATION_EXIT : RUN_TIME_ERROR);
}

// The stack, and then reset, the non-maskable interrupt and a hard fault.
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, abort, abort}};
