//! The engine for C. include/truestep.h is made from these sources, and docs/c.md is the guide.
//!
//! Only the header is stable. The Rust items are public for the tests, and any release may change them.
//!
//! # Safety
//!
//! One rule holds for every function. A pointer may be null or misaligned, which is an error. Any other must lead to as
//! much memory as its type or its count says, which nothing else changes during the call.

#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code, reason = "this is the C ABI")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "each function only hands its pointers to `pointers`, under the crate's one rule"
)]

mod bodies;
mod events;
mod handles;
mod joints;
mod maths;
mod pointers;
mod queries;
mod shapes;
mod state;
mod status;
mod vehicles;
mod world;

pub use bodies::*;
pub use events::*;
pub use joints::*;
pub use maths::*;
pub use queries::*;
pub use shapes::*;
pub use state::*;
pub use status::*;
pub use vehicles::*;
pub use world::*;

/// The layout of the structs. It rises whenever one changes.
pub const TS_ABI_VERSION: u32 = 1;

/// The `TS_ABI_VERSION` of the library. A program that links it at run time must find its own here.
#[unsafe(no_mangle)]
pub extern "C" fn ts_abi_version() -> u32 {
    TS_ABI_VERSION
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        /// cbindgen:ignore
        safe fn abort() -> !;
    }
    abort()
}
