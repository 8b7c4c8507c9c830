//! A shell in a real pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{PROGRAM, Sandbox};

/// Only keeps a broken test from hanging.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A shell in a pseudo-terminal, whose `view` runs the viewer and then tells how it ended.
pub struct Terminal {
    pub sandbox: Sandbox,
    pub pty: Box<dyn MasterPty + Send>,
    shell: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
    pub received: Vec<u8>,
}

pub fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

pub fn side(length: u16) -> std::num::NonZeroU16 {
    length.try_into().unwrap()
}

impl Terminal {
    pub fn run(script: &str) -> Terminal {
        let prelude = r#"
            before=$(stty -g)
            report() { [ "$before" = "$(stty -g </dev/tty)" ] && echo "$1, modes kept"; }
            view() { sh -c 'echo $$ >pid; exec "$LIFEKIT" view "$@"' - "$@"; report "status $?"; }
        "#;
        let sandbox = Sandbox::new();
        let mut command = CommandBuilder::new("bash");
        command.args(["-c", &format!("{prelude}\n{script}\nread _")]);
        command.cwd(sandbox.path(""));
        command.env("LIFEKIT", PROGRAM);
        command.env("TERM", "xterm-256color");
        ["NO_COLOR", "COLORTERM", "LIFEKIT_PATH"]
            .into_iter()
            .for_each(|name| command.env_remove(name));
        let pair = native_pty_system().openpty(size(100, 30)).unwrap();
        let shell = pair.slave.spawn_command(command).unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        let (keyboard, parser) =
            (pair.master.take_writer().unwrap(), vt100::Parser::new(side(30), side(100), 0));
        Terminal {
            sandbox,
            pty: pair.master,
            shell,
            keyboard,
            output,
            parser,
            received: Vec::new(),
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn screen(&self) -> String {
        self.parser.screen().contents()
    }

    #[track_caller]
    pub fn until(&mut self, ready: impl Fn(&Terminal) -> bool) -> &mut Self {
        let deadline = std::time::Instant::now() + PATIENCE;
        while !ready(self) {
            let left = deadline.checked_duration_since(std::time::Instant::now());
            let bytes = left.and_then(|left| self.output.recv_timeout(left).ok());
            let Some(bytes) = bytes else { panic!("waited in vain:\n{}", self.screen()) };
            self.parser.process(&bytes);
            self.received.extend(bytes);
        }
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|terminal| terminal.screen().contains(text))
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -{name} {}", self.sandbox.read("pid"));
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    #[track_caller]
    pub fn is_restored(&mut self, report: &str) -> &mut Self {
        let screen = self.shows(&format!("{report}, modes kept")).parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        self
    }

    /// The name and the text of the recovery file.
    pub fn recovered(&self) -> (String, String) {
        let mut files = self.sandbox.files("").into_iter();
        let name = files.find(|name| name.starts_with("lifekit-recovery")).unwrap();
        let text = self.sandbox.read(&name);
        (name, text)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.shell.kill();
    }
}
