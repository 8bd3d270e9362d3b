#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    fivefold_protocol::fuzz::check_session(input);
});
