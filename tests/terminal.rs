//! `lifekit view`: as a stream of frames, and in a real pseudo-terminal.

use std::io::Read;

use crate::support::{Sandbox, lifekit};

#[test]
fn without_a_terminal_frames_are_plain_text() {
    let frames = lifekit(&["view", "blinker", "-g", "1", "-f", "60"]).clean();
    let is_blank = |line: &&str| *line == ".".repeat(80);
    assert_eq!(frames.lines().count(), 2 * 24);
    insta::assert_snapshot!(
        frames.lines().filter(|line| !is_blank(line)).collect::<Vec<_>>().join("\n")
    );
}

#[test]
fn a_seed_repeats_the_ecosystem() {
    let scatter = |seed| lifekit(&["view", "-g", "0", "--seed", seed]).clean();
    assert_eq!(scatter("7"), scatter("7"));
    assert_ne!(scatter("7"), scatter("8"));
}

#[test]
fn a_closed_pipe_ends_the_stream_quietly() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(&["view", "glider", "-f", "60"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn what_cannot_be_done_is_refused() {
    assert!(lifekit(&["view", "glider", "-f", "61"]).failed(2).contains("1..=60"));
    assert!(lifekit(&["view", "--edit"]).failed(2).contains("needs a terminal"));
    assert!(lifekit(&["view", "glider", "--rule", "JvN29"]).failed(1).contains("JvN29"));
}

#[cfg(unix)]
mod live {
    use std::sync::mpsc;

    use portable_pty::{CommandBuilder, native_pty_system};

    use crate::pty::{PATIENCE, Terminal, side, size};
    use crate::support::{PROGRAM, Sandbox};

    #[test]
    fn runs_steps_and_quits() {
        let mut terminal = Terminal::run("view gosper");
        terminal.shows("running").shows("▄").press(" r").shows("gen 0  pop 36").shows("paused");
        terminal.press("nnb").shows("gen 1  pop 39").press("i").shows("gun, period 30");
        terminal.press("q").is_restored("status 0");
    }

    #[test]
    fn a_paused_viewer_writes_only_what_a_key_asks_for() {
        let mut terminal = Terminal::run("view -e glider");
        terminal.shows("editing").press("\x1b").shows("paused");
        terminal.until(|terminal| terminal.received.ends_with(b"\x1b[?2026l")).received.clear();
        // Keys and a mouse that change nothing, and then a copy.
        terminal.press("x~\x1b[<35;5;5My").until(|terminal| !terminal.received.is_empty());
        assert!(terminal.received.starts_with(b"\x1b]52;c;"));
    }

    #[test]
    fn the_pattern_can_come_from_a_pipe() {
        let mut terminal = Terminal::run("echo 'bo$2bo$3o!' | view -");
        terminal.shows("pop 5").press("\x03").is_restored("status 0");
    }

    #[test]
    fn the_last_picture_stays() {
        let mut terminal = Terminal::run("NO_COLOR=1 view pulsar -g 3 -f 60");
        let screen = terminal.is_restored("status 0").screen();
        assert!(screen.contains("gen 3  pop 48") && screen.contains('█'), "{screen}");
    }

    #[test]
    fn the_mouse_and_a_paste_draw_and_control_s_saves() {
        let mut terminal = Terminal::run("view --edit -o mine.cells");
        terminal.shows("editing").press("\x1b[<0;10;5M\x1b[<32;12;5M\x1b[<0;12;5m");
        terminal.press("\x1b[200~3o!\x1b[201~rjj\r\x13q").is_restored("status 0");
        assert_eq!(terminal.sandbox.read("mine.cells"), "OOO\n..O\n..O\n..O\n");
    }

    #[test]
    fn a_new_file_is_started_and_saved() {
        let mut terminal = Terminal::run("view -e new.rle");
        terminal
            .shows("editing")
            .press(" l \x13")
            .shows("saved new.rle")
            .press("q")
            .is_restored("status 0");
        assert_eq!(terminal.sandbox.read("new.rle"), "#N new\nx = 2, y = 1, rule = B3/S23\n2o!\n");
    }

    #[test]
    fn the_prompt_opens_files_and_the_panel_tells_of_them() {
        let files = "mkdir d; echo 3o! >d/bar.rle; echo prose >d/notes.doc2";
        let mut terminal = Terminal::run(&format!("{files}; COLORTERM=truecolor view block"));
        terminal.shows("pop 4").press("i:open d\r").shows("period 2: Blinker");
        terminal.press(":rule B9\r").shows("at most 8 neighbours").press("\x7f2/S\r").shows("B2/S");
        let corner = terminal.parser.screen().cell(0, 0).unwrap().bgcolor();
        assert_eq!(corner, vt100::Color::Rgb(0x0d, 0x11, 0x17));
    }

    #[test]
    fn a_folder_opens_in_a_list() {
        let mut terminal = Terminal::run("mkdir d; echo 3o! >d/a.rle; echo 5o! >d/b.rle; view d");
        terminal.shows("1 of 2").press("\x1b[B").shows("population 5").press("\r").shows(" b  gen");
    }

    #[test]
    fn the_torus_follows_the_window() {
        let mut terminal = Terminal::run("view");
        for (columns, rows, text) in
            [(100, 30, "T100,58"), (18, 3, "too small"), (120, 40, "T120,78")]
        {
            terminal.parser.screen_mut().set_size(side(rows), side(columns));
            terminal.pty.resize(size(columns, rows)).unwrap();
            terminal.shows(text);
        }
    }

    #[test]
    fn keys_answer_during_a_step_that_takes_for_ever() {
        let mut terminal = Terminal::run("view soup:200 --engine sparse");
        terminal.shows("running").press(&"]".repeat(40)).shows("×2^40");
        terminal
            .press("Z")
            .shows("zoom 1:8")
            .press("E")
            .shows("pop 0")
            .press("q")
            .is_restored("status 0");
    }

    #[test]
    fn an_error_restores_the_terminal() {
        let mut terminal = Terminal::run("view glider --rule JvN29 -g 5");
        terminal.is_restored("status 1").shows("error: cannot run the rule JvN29");
    }

    #[test]
    fn an_interruption_keeps_the_edits() {
        for (signal, report) in
            [(None, "status 0"), (Some("TERM"), "status 143"), (Some("HUP"), "status 129")]
        {
            let mut terminal = Terminal::run("view --edit");
            terminal.shows("editing").press(" l ").shows("pop 2").press("\r").shows("pop 0");
            match signal {
                Some(signal) => terminal.signal(signal),
                None => terminal.press("\x03"),
            };
            let (name, text) = terminal.is_restored(report).recovered();
            assert!(text.ends_with("\n2o!\n"), "{text}");
            assert!(terminal.screen().contains(&name));
        }
    }

    #[test]
    fn control_z_suspends() {
        let script =
            r#"set -m; "$LIFEKIT" view glider; report stopped; read _; fg; report "status $?""#;
        let mut terminal = Terminal::run(script);
        terminal.shows("running").press("\x1a").is_restored("stopped");
        terminal.press("\n").shows("running").press("q").is_restored("status 0");
    }

    #[test]
    fn a_closed_terminal_ends_it() {
        let sandbox = Sandbox::new();
        let pair = native_pty_system().openpty(size(100, 30)).unwrap();
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(["view", "--edit"]);
        command.env("TERM", "xterm");
        command.cwd(sandbox.path(""));
        let mut child = pair.slave.spawn_command(command).unwrap();
        pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 100]).unwrap();
        drop(pair);
        let (sender, ended) = mpsc::channel();
        std::thread::spawn(move || sender.send(child.wait().unwrap()));
        assert!(!ended.recv_timeout(PATIENCE).unwrap().success());
    }
}
