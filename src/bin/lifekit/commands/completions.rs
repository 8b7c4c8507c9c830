//! `lifekit completions`: shell completions and the man page, both made from the clap definition.

use std::io::{self, Write};
use std::process::ExitCode;

use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::EXAMPLES_FIRST;
use crate::output::stdout;

const EXAMPLES: &str = "\
Examples:
  lifekit completions bash > ~/.local/share/bash-completion/completions/lifekit
  lifekit completions fish > ~/.config/fish/completions/lifekit.fish
  lifekit completions --man > ~/.local/share/man/man1/lifekit.1";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// The shell to print a script for
    #[arg(required_unless_present = "man")]
    shell: Option<Shell>,
    /// Print the man page instead
    #[arg(long, conflicts_with = "shell")]
    man: bool,
}

pub fn run(args: Args, mut program: clap::Command) -> anyhow::Result<ExitCode> {
    // clap_complete panics if its output is a closed pipe, so it writes to memory.
    let mut text = Vec::new();
    match args.shell {
        Some(shell) => clap_complete::generate(shell, &mut program, "lifekit", &mut text),
        None => man_page(&mut text, program)?,
    }
    let mut out = stdout();
    out.write_all(&text)?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// One page, with a section for each command.
fn man_page(out: &mut Vec<u8>, program: clap::Command) -> io::Result<()> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let page = Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    writeln!(out, ".SH DESCRIPTION")?;
    write_examples(out, &program)?;
    for command in program.get_subcommands() {
        writeln!(out, ".SH \"LIFEKIT {}\"", command.get_name().to_uppercase())?;
        let (page, mut sections) = (Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut sections)?;
        page.render_synopsis_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        out.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())?;
        write_examples(out, command)?;
    }
    Ok(())
}

/// Writes the end of a command's help with its layout kept.
fn write_examples(out: &mut Vec<u8>, command: &clap::Command) -> io::Result<()> {
    writeln!(out, ".PP\n.nf")?;
    for line in command.get_after_help().map(ToString::to_string).unwrap_or_default().lines() {
        writeln!(
            out,
            "\\&{}",
            line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq")
        )?;
    }
    writeln!(out, ".fi")
}
