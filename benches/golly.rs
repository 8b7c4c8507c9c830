//! The program beside Golly's `bgolly`, turn about, on the same files.
//!
//! `cargo bench --bench golly` needs `bgolly`, GNU `time` and Golly's patterns, which Debian's `golly`
//! and `time` packages have. `GOLLY_PATTERNS` says where the patterns are, if not where Debian puts
//! them, and its rules are beside them. Words after `--` choose jobs by name.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

const LIFEKIT: &str = env!("CARGO_BIN_EXE_lifekit");
const ROUNDS: usize = 5;

/// A name; one of Golly's patterns, or the side and rule of a soup; generations; the algorithm that
/// is best for `bgolly`; and the extension to convert to, if that is the job.
type Job = (&'static str, &'static str, u64, &'static str, &'static str);

const JOBS: [Job; 28] = [
    ("young soup", "2048 B3/S23", 2048, "QuickLife", ""),
    ("old soup", "2048 B3/S23", 32768, "QuickLife", ""),
    ("torus", "1024 B3/S23:T1024,1024", 1024, "QuickLife", ""),
    ("Klein bottle", "1024 B3/S23:K1024*,1024", 1024, "QuickLife", ""),
    ("methuselah", "Life/Methuselahs/lidka-predecessor.rle", 32768, "QuickLife", ""),
    ("Life-like rule", "1024 B34/S34", 1024, "QuickLife", ""),
    ("Day & Night", "2048 B3678/S34678", 2048, "QuickLife", ""),
    ("isotropic rule", "2048 B3/S2-i34q", 4096, "QuickLife", ""),
    ("many-letter rule", "1024 B3-jknr4ity5ijk6i8/S23-a4city6c7c", 4096, "QuickLife", ""),
    ("Generations", "512 345/2/4", 1024, "Generations", ""),
    ("metapixels", "HashLife/metapixel-galaxy.mc.gz", 1 << 30, "HashLife", ""),
    ("Turing machine", "Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1 << 30, "HashLife", ""),
    ("sparse growth", "HashLife/gotts-dots.mc", 1 << 36, "HashLife", ""),
    ("twin primes", "Life/Miscellaneous/twinprimes.rle", 1 << 19, "HashLife", ""),
    ("breeder", "Life/Breeders/breeder.lif", 1 << 20, "HashLife", ""),
    ("linear propagator", "HashLife/linear-propagator-p237228340.mc.gz", 1 << 24, "HashLife", ""),
    ("loafer gun", "HashLife/loafer-gun-p8388608-linear.mc.gz", 1 << 22, "HashLife", ""),
    ("range 5", "1000 R5,C0,M1,S34..58,B34..45,NM:T1000,1000", 1024, "Larger than Life", ""),
    ("range 10", "1000 R10,C0,M1,S130..230,B125..205,NM:T1000,1000", 512, "Larger than Life", ""),
    ("WireWorld computer", "WireWorld/primes.mc", 1 << 20, "RuleLoader", ""),
    ("Langton's loops", "Loops/Langtons-Loops.rle", 1 << 20, "RuleLoader", ""),
    ("turmite", "Turmites/ComputerArt.rle", 1 << 18, "RuleLoader", ""),
    ("Paterson's worm", "Patersons-Worms/worm-1042015.rle", 1 << 20, "RuleLoader", ""),
    ("lattice gas", "Margolus/TMGas.rle", 1 << 16, "RuleLoader", ""),
    ("start-up", "Life/Methuselahs/lidka-predecessor.rle", 4, "QuickLife", ""),
    ("load 19 MB", "5000 B3/S23", 0, "QuickLife", ""),
    ("RLE to RLE", "5000 B3/S23", 0, "QuickLife", "rle"),
    ("RLE to macrocell", "5000 B3/S23", 0, "HashLife", "mc"),
];

fn output(command: &[String], folder: &Path) -> Output {
    let output = Command::new(&command[0]).args(&command[1..]).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {}: {error}", command[0]));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

fn command(program: &str, file: &Path, args: &str) -> Vec<String> {
    let words = args.split_whitespace().map(|word| word.replace("FILE", &file.to_string_lossy()));
    std::iter::once(program.to_owned()).chain(words).collect()
}

fn golly_patterns() -> PathBuf {
    std::env::var_os("GOLLY_PATTERNS").unwrap_or("/usr/share/golly/Patterns".into()).into()
}

fn file_of(source: &str, folder: &Path) -> PathBuf {
    let Some((side, rule)) = source.split_once(' ') else {
        return golly_patterns().join(source);
    };
    let file = folder.join("soup.rle");
    output(&command(LIFEKIT, &file, &format!("convert soup:{side} FILE --rule {rule}")), folder);
    file
}

/// The median milliseconds of each command, run in turn.
fn times<const N: usize>(commands: &[&[String]; N], folder: &Path) -> [f64; N] {
    let time = |command: &[String]| {
        let start = Instant::now();
        output(command, folder);
        start.elapsed().as_secs_f64() * 1e3
    };
    let rounds: Vec<[f64; N]> = (0..ROUNDS).map(|_| commands.map(time)).collect();
    std::array::from_fn(|index| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[index]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

/// The command's standard output, and its peak memory in MiB.
fn measured(command: &[String], folder: &Path) -> (String, f64) {
    let output = output(&[&["time", "-f", "\n%M"].map(String::from), command].concat(), folder);
    let kibibytes = String::from_utf8_lossy(&output.stderr)
        .lines()
        .last()
        .and_then(|line| line.parse::<f64>().ok());
    (
        String::from_utf8_lossy(&output.stdout).into_owned(),
        kibibytes.expect("GNU time prints a number") / 1024.0,
    )
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let folder = tempfile::tempdir().expect("a temporary folder");
    let folder = folder.path();
    println!(
        "| job | bgolly ms | lifekit ms | times as fast | one thread ms | bgolly MiB | lifekit MiB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let rules = format!("{}/", golly_patterns().join("../Rules").display());
    for (name, source, generations, algorithm, extension) in JOBS {
        if !words.is_empty() && !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        let file = file_of(source, folder);
        let saving =
            if extension.is_empty() { String::new() } else { format!("-o theirs.{extension}") };
        let mut theirs =
            command("bgolly", &file, &format!("-M 8000 -m {generations} {saving} FILE"));
        theirs.splice(1..1, ["-a", algorithm, "-s", &rules].map(String::from));
        let plain = |flags: &str| match extension {
            "" => command(LIFEKIT, &file, &format!("run FILE -g {generations} --json {flags}")),
            _ => command(LIFEKIT, &file, &format!("convert FILE ours.{extension}")),
        };
        let ((said, their_memory), (json, our_memory)) =
            (measured(&theirs, folder), measured(&plain(""), folder));
        if extension.is_empty() {
            let population = said.rsplit(": ").next().unwrap_or_default().trim().replace(',', "");
            assert!(
                json.contains(&format!("\"population\":{population},")),
                "{name}: bgolly counts {population}"
            );
        }
        let [theirs, ours, one_thread] =
            times(&[&theirs, &plain(""), &plain("--threads 1")], folder);
        println!(
            "| {name} | {theirs:.1} | {ours:.1} | {:.1} | {one_thread:.1} | {their_memory:.1} | {our_memory:.1} |",
            theirs / ours
        );
    }
}
