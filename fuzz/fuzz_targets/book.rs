#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    fivefold_book::fuzz::check_book(input);
});
