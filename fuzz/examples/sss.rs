#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    lifekit_fuzz::read_and_write(bytes, Some(lifekit::Format::Sss));
});
