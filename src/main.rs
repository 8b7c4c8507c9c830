//! The `lifekit` program.

mod cli;
mod viewer;

fn main() -> std::process::ExitCode {
    cli::run()
}
