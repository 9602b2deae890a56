//! A QEMU plugin that prints `instructions=N` when the emulated program, which has one thread, ends.

#![allow(unsafe_code, reason = "QEMU's plugin interface is a C ABI")]

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A run of instructions that QEMU translates as one. It ends at the first branch.
type Block = *mut c_void;

/// `QEMU_PLUGIN_CB_NO_REGS`.
const READS_NO_REGISTER: c_int = 0;

static INSTRUCTIONS: AtomicU64 = AtomicU64::new(0);

// QEMU never reads through the `data` pointers, and hands them back as they are.
unsafe extern "C" {
    safe fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, call: extern "C" fn(u64, Block));
    safe fn qemu_plugin_register_atexit_cb(id: u64, call: extern "C" fn(u64, usize), data: usize);
    fn qemu_plugin_tb_n_insns(block: Block) -> usize;
    fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Block,
        call: extern "C" fn(c_uint, usize),
        flags: c_int,
        data: usize,
    );
}

/// The version of the interface that QEMU 7.2 has.
#[unsafe(export_name = "qemu_plugin_version")]
pub static VERSION: c_int = 1;

/// QEMU calls this once, before the program starts.
#[unsafe(export_name = "qemu_plugin_install")]
pub extern "C" fn install(id: u64, _: *const c_void, _: c_int, _: *const *const c_char) -> c_int {
    qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
    qemu_plugin_register_atexit_cb(id, ended, 0);
    0
}

extern "C" fn translated(_: u64, block: Block) {
    // SAFETY: QEMU keeps the block valid until this call returns.
    unsafe {
        let length = qemu_plugin_tb_n_insns(block);
        qemu_plugin_register_vcpu_tb_exec_cb(block, entered, READS_NO_REGISTER, length);
    }
}

extern "C" fn entered(_: c_uint, length: usize) {
    // With one thread there is no need for a locked addition, which is far slower.
    INSTRUCTIONS.store(INSTRUCTIONS.load(Relaxed) + length as u64, Relaxed);
}

extern "C" fn ended(_: u64, _: usize) {
    println!("instructions={}", INSTRUCTIONS.load(Relaxed));
}
