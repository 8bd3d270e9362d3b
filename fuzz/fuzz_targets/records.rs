#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    fivefold_records::fuzz::check_records(input);
});
