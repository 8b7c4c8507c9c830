//! Frames a second of `lifekit view` on soup, in a pseudo-terminal of 250 x 70.
//!
//! The soup fills a torus the size of the window. The viewer is asked for 60 frames a second, and
//! the frames that arrive are counted, from the first to the last, by the code that ends each. Cells are
//! coloured by age, in true colour, which is the most work.

use std::io::Read;
use std::time::Instant;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

const GENERATIONS: &str = "300";
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";

fn main() -> anyhow::Result<()> {
    println!("style    soup     frames  frames/s  KiB/frame");
    for (style, soup) in
        [("half", "250x138"), ("block", "125x69"), ("ascii", "250x69"), ("braille", "500x276")]
    {
        let (frames, seconds, bytes) = watch(style, soup)?;
        let (rate, size) = ((frames - 1) as f64 / seconds, bytes as f64 / 1024.0 / frames as f64);
        println!("{style:<8} {soup:<8} {frames:>6} {rate:>9.1} {size:>10.1}");
    }
    Ok(())
}

/// The frames that were shown, the seconds from the first to the last, and their bytes.
fn watch(style: &str, soup: &str) -> anyhow::Result<(usize, f64, usize)> {
    let pair =
        native_pty_system().openpty(PtySize { rows: 70, cols: 250, ..PtySize::default() })?;
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_lifekit"));
    command.args(["view", &format!("soup:{soup}"), "--wrap", "--style", style]);
    command.args(["--colour", "age", "--fps", "60", "--generations", GENERATIONS]);
    command.env("TERM", "xterm-256color");
    command.env("COLORTERM", "truecolor");
    command.env_remove("NO_COLOR");
    let mut child = pair.slave.spawn_command(command)?;
    drop(pair.slave);

    let mut reader = pair.master.try_clone_reader()?;
    let (mut output, mut buffer) = (Vec::new(), vec![0; 1 << 16]);
    // When each frame ended, and where in the output.
    let mut ends = Vec::new();
    while let Ok(length @ 1..) = reader.read(&mut buffer) {
        let start = output.len().saturating_sub(END_OF_FRAME.len() - 1);
        output.extend_from_slice(&buffer[..length]);
        let found = memchr::memmem::find_iter(&output[start..], END_OF_FRAME);
        ends.extend(found.map(|place| (Instant::now(), start + place)));
    }
    anyhow::ensure!(child.wait()?.success(), "the viewer failed");
    let [(first, _), .., (last, bytes)] = ends[..] else { anyhow::bail!("no frames were shown") };
    Ok((ends.len(), (last - first).as_secs_f64(), bytes))
}
