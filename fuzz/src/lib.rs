//! What the targets for the parsers share.

use lifekit::{Format, Pattern, ReadOptions, Reader, WriteOptions, Writer};

/// Reads `bytes` in a format, or in the one that they seem to be. Whatever is read must come back
/// the same from the formats that hold everything.
pub fn read_and_write(bytes: &[u8], format: Option<Format>) {
    let mut options = ReadOptions::default();
    (options.format, options.limits.max_cells, options.limits.max_input) =
        (format, 1 << 16, 1 << 20);
    for record in Reader::new(bytes, &options).into_iter().flatten().flatten().take(4) {
        for &format in Format::ALL {
            let Some(text) = written(&record.pattern, format) else { continue };
            let back: Pattern = text.parse().expect("lifekit reads what it writes");
            if matches!(format, Format::Rle | Format::Toml | Format::Macrocell) {
                assert_eq!(back.cells, record.pattern.cells);
                assert_eq!(back.rule, record.pattern.rule);
                assert_eq!(back.generation, record.pattern.generation);
            }
        }
    }
}

fn written(pattern: &Pattern, format: Format) -> Option<String> {
    let (mut options, mut bytes) = (WriteOptions::default(), Vec::new());
    (options.limits.max_cells, options.limits.max_output) = (1 << 16, 1 << 14);
    // Writing an apgcode or a 5S line runs the pattern, which is too slow here.
    (!format.needs_cycle()).then_some(())?;
    Writer::new(&mut bytes, format, &options).write(pattern).ok()?;
    Some(String::from_utf8(bytes).expect("lifekit writes UTF-8"))
}
