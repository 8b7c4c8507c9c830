//! The `lifekit` program.

mod cli;
mod host;
mod viewer;

fn main() -> std::process::ExitCode {
    cli::run()
}
