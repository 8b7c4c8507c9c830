//! Pictures, films and plots, decoded again and compared with the cells.

use std::fs::{self, File};
use std::io::BufReader;

use crate::support::{Sandbox, lifekit};

const GLIDER: &str = "bo$2bo$3o!";
const ONE_PIXEL: [&str; 4] = ["--cell-size", "1", "--margin", "0"];

#[derive(Clone, PartialEq, Debug)]
struct Image {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * self.width + x]
    }

    /// Its rows with `O` for black and `.` for anything else, a space between them.
    fn text(&self) -> String {
        let letter = |pixel: &[u8; 4]| if *pixel == [0, 0, 0, 255] { 'O' } else { '.' };
        let rows = self.pixels.chunks(self.width).map(|row| row.iter().map(letter).collect());
        rows.collect::<Vec<String>>().join(" ")
    }
}

fn png(sandbox: &Sandbox, name: &str) -> Image {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(sandbox.path(name)).unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    Image { width, pixels: bytes.as_chunks().0.to_vec() }
}

/// The frames as a browser shows them, and how long each stays in hundredths of a second.
fn gif(sandbox: &Sandbox, name: &str) -> (Vec<Image>, u16) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(File::open(sandbox.path(name)).unwrap()).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = Image { width, pixels: vec![[0; 4]; width * usize::from(decoder.height())] };
    let (mut frames, mut delay) = (Vec::new(), 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, pixel) in frame.buffer.as_chunks::<4>().0.iter().enumerate() {
            if pixel[3] != 0 {
                screen.pixels[(top + index / across) * width + left + index % across] = *pixel;
            }
        }
        frames.push(screen.clone());
        delay = frame.delay;
        if frame.dispose == gif::DisposalMethod::Background {
            screen.pixels.fill([0; 4]);
        }
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    (frames, delay)
}

fn still(source: &str, flags: &[&str]) -> Image {
    let sandbox = Sandbox::new();
    sandbox.run(&[&["convert", source, "x.png"], flags].concat()).clean();
    png(&sandbox, "x.png")
}

fn film(command: &[&str], flags: &[&str]) -> (Vec<Image>, u16) {
    let sandbox = Sandbox::new();
    sandbox.run(&[command, &["-o", "x.gif"], flags].concat()).clean();
    gif(&sandbox, "x.gif")
}

fn texts(frames: &[Image]) -> Vec<String> {
    frames.iter().map(Image::text).collect()
}

#[test]
fn a_png_shows_the_cells_at_the_size_asked_for() {
    assert_eq!(still(GLIDER, &ONE_PIXEL).text(), ".O. ..O OOO");
    assert_eq!(
        still("o!", &["--cell-size", "2"]).text(),
        "...... ...... ..OO.. ..OO.. ...... ......"
    );
    assert_eq!(still("3o!", &["--cell-size", "10", "--margin", "2"]).size(), (70, 50));
    assert_eq!(still("pulsar", &[]).size(), (240, 240));
    assert_eq!(still("!", &[]).text().matches('O').count(), 0);
}

#[test]
fn a_frame_or_an_area_chooses_the_view() {
    let framed = "x = 4, y = 3\n$b2o!";
    assert_eq!(still(framed, &ONE_PIXEL).text(), "OO");
    assert_eq!(still(framed, &[&ONE_PIXEL[..], &["--frame"]].concat()).text(), ".... .OO. ....");
    assert_eq!(still(GLIDER, &["--cell-size", "1", "--area", "-1,1,3,2"]).text(), "... .OO");
    let (frames, _) = film(&["convert", "x = 5, y = 3\n$b3o!", "--frame"], &ONE_PIXEL);
    assert_eq!(texts(&frames), ["..... .OOO. .....", "..O.. ..O.. ..O.."]);
}

#[test]
fn a_grid_surrounds_every_cell() {
    let image = still("obo!", &["--cell-size", "4", "--margin", "0", "--grid"]);
    let line = image.at(0, 0);
    assert_ne!(line, image.at(6, 2));
    let lines: Vec<usize> = (0..12).filter(|&x| image.at(x, 2) == line).collect();
    assert_eq!(lines, [0, 4, 8, 11]);
    assert!((0..12).all(|x| image.at(x, 0) == line && image.at(x, 3) == line));
}

#[test]
fn themes_and_states_have_colours() {
    let colours = |theme| {
        let image = still(
            "x = 4, y = 1, rule = 345/2/4\nA.BC!",
            &[&ONE_PIXEL[..], &["--theme", theme]].concat(),
        );
        format!("{theme}: {:02x?}", image.pixels)
    };
    insta::assert_snapshot!(["light", "dark", "transparent"].map(colours).join("\n"));
}

#[test]
fn a_vast_pattern_is_scaled_down() {
    let sandbox = Sandbox::new();
    sandbox.run(&["run", "gosper", "-g", "2^50", "-o", "x.mc"]).clean();
    sandbox.run(&["convert", "x.mc", "x.png", "--margin", "0"]).clean();
    let image = png(&sandbox, "x.png");
    let (width, height) = image.size();
    assert!((1024..=2048).contains(&width) && height.abs_diff(width) <= 1);
    assert!(image.at(500, 500)[0] < 180 && image.at(500, 20) == [255; 4]);

    let outcome =
        sandbox.run(&["convert", "o9998bo!", "y.png", "--cell-size", "9", "--margin", "0"]);
    assert!(outcome.stderr.ends_with("too large a picture, so it is 3\n"), "{}", outcome.stderr);
    assert_eq!(png(&sandbox, "y.png").size(), (30_000, 3));
}

#[test]
fn an_svg_keeps_text_as_text() {
    let name = "</title><script>&\u{1b}";
    let flags = ["--to", "svg", "--grid", "--cell-size", "4", "--margin", "0", "--name", name];
    insta::assert_snapshot!(lifekit(&[&["convert", GLIDER], &flags[..]].concat()).clean());
}

#[test]
fn a_gif_is_one_period_that_loops() {
    for (source, rule, period) in [
        ("block", "Life", 1),
        ("pulsar", "Life", 3),
        ("glider", "Life", 4),
        ("lwss", "LifeHistory", 4),
        ("gosper", "Life", 30),
        ("blinker puffer 1", "Life", 8),
        ("space rake", "Life", 20),
    ] {
        let command = ["convert", source, "--rule", rule, "--cell-size", "4", "--grid"];
        let (frames, _) = film(&command, &[]);
        let (twice, _) = film(&command, &["--frames", &(2 * period).to_string()]);
        assert_eq!(frames.len(), period, "{source}");
        assert!(twice == [&frames[..], &frames[..]].concat(), "{source} jumps");
        assert!(period == 1 || frames[0] != frames[1], "{source} stands still");
    }
}

#[test]
fn the_camera_keeps_all_of_a_ship_in_view() {
    for turn in [&[][..], &["--rotate", "90"], &["--rotate", "180"], &["--canonical"]] {
        let (frames, _) = film(&["convert", "glider", "--cell-size", "4", "--margin", "0"], turn);
        let black: Vec<_> = texts(&frames).iter().map(|text| text.matches('O').count()).collect();
        assert_eq!(black, [5 * 16; 4], "{turn:?}");
    }
}

#[test]
fn a_transparent_film_leaves_no_trail() {
    let (frames, _) = film(&["convert", "3o!", "--theme", "transparent"], &ONE_PIXEL);
    let opaque = |frame: &Image| frame.pixels.iter().filter(|pixel| pixel[3] != 0).count();
    assert_eq!(frames.iter().map(opaque).collect::<Vec<_>>(), [3, 3]);
}

#[test]
fn what_does_not_repeat_is_shown_until_it_settles() {
    let (frames, delay) = film(&["convert", "2o$o!", "--fps", "2"], &ONE_PIXEL);
    assert_eq!((texts(&frames), delay), (vec!["OO O.".into(), "OO OO".into()], 50));
    assert_eq!(film(&["convert", "diehard"], &ONE_PIXEL).0.len(), 131);
    assert_eq!(film(&["convert", GLIDER, "--rule", "JvN29", "--frames", "1"], &[]).0.len(), 1);
}

#[test]
fn a_run_is_filmed_from_one_place() {
    let ends = [".O.. ..O. OOO. ....", ".... ..O. ...O .OOO"];
    let run = ["run", GLIDER, "-g", "4"];
    let frames = texts(&film(&run, &ONE_PIXEL).0);
    assert_eq!((frames.len(), [&*frames[0], &*frames[4]]), (5, ends));
    for flags in [["--every", "4"], ["--frames", "2"]] {
        assert_eq!(texts(&film(&[&run[..], &flags].concat(), &ONE_PIXEL).0), ends);
    }
    assert_eq!(film(&["run", "3o!", "-g", "1e6"], &ONE_PIXEL).0.len(), 1001);
}

#[test]
fn generations_go_into_a_folder_in_one_frame() {
    let sandbox = Sandbox::new();
    sandbox.write("g.rle", GLIDER);
    let run = ["run", "g.rle", "-g", "10", "--every", "8", "-o"];
    let rows = sandbox.run(&[&run[..], &["text/", "--to", "cells"]].concat()).clean();
    assert_eq!(rows.lines().count(), 4);
    assert_eq!(sandbox.files("text"), ["g-00.cells", "g-08.cells", "g-10.cells"]);
    assert_eq!(sandbox.read("text/g-08.cells"), ".....\n.....\n...O.\n....O\n..OOO\n.....\n");
    sandbox.run(&[&run[..], &["png/", "--to", "png"], &ONE_PIXEL].concat()).clean();
    assert_eq!(png(&sandbox, "png/g-00.png").text(), ".O... ..O.. OOO.. ..... ..... .....");
}

#[test]
fn a_plot_has_labelled_axes() {
    let sandbox = Sandbox::new();
    sandbox.run(&["run", "pulsar", "-g", "3", "--plot", "x.svg", "--json"]).clean();
    insta::assert_snapshot!(sandbox.read("x.svg"));

    sandbox.run(&["run", "block", "-g", "9", "--plot", "x.png", "--json"]).clean();
    let image = png(&sandbox, "x.png");
    let has_ink = |xs: std::ops::Range<usize>, ys: std::ops::Range<usize>| {
        xs.into_iter().any(|x| ys.clone().any(|y| image.at(x, y)[2] < 128))
    };
    assert!(has_ink(10..30, 160..240) && has_ink(360..440, 390..410), "the axes' names");
    assert_eq!(image.at(400, 40), [0x09, 0x69, 0xda, 255], "a level curve at the top");
}

#[test]
fn a_picture_overwrites_nothing_that_text_would_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cells", "OOO\n").write("a.rle", "3o!").write("all.toml", "[A]\nrle = 'o!'\n");
    assert!(
        sandbox.run(&["convert", "a.cells", "a.rle", "--to", "png"]).failed(1).contains("--force")
    );
    let into_library = sandbox.run(&["convert", "a.rle", "-o", "all.toml", "--to", "svg"]);
    assert!(into_library.failed(1).contains("holds other patterns"));
    sandbox.run(&["convert", "a.rle", "a.gif"]).clean();
    let film = fs::read(sandbox.path("a.gif")).unwrap();
    let too_long = sandbox.run(&["convert", "gosper", "a.gif", "--max-output", "4k"]);
    assert!(too_long.failed(1).contains("--max-output"));
    assert_eq!((fs::read(sandbox.path("a.gif")).unwrap(), &*sandbox.read("a.rle")), (film, "3o!"));
    assert_eq!(sandbox.files(""), ["a.cells", "a.gif", "a.rle", "all.toml"]);
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    let refusals = [
        (2, "convert glider --grid"),
        (2, "convert glider x.png --frames 3"),
        (2, "convert glider x.gif --fps 60"),
        (2, "convert glider x.png --area 1,2,0,3"),
        (2, "run glider -g 1 --plot x.gif"),
        (2, "run glider -g 1 --plot x.png -o x.png"),
        (2, "convert glider x.png --cell-size 0"),
        (2, "convert glider x.rle --colour age"),
        (1, "convert glider block -o x.gif"),
        (1, "convert glider x.gif --rule JvN29"),
    ]
    .map(|(status, line)| {
        let message = lifekit(&line.split(' ').collect::<Vec<_>>()).failed(status);
        format!("{line}\n  {}", message.lines().next().unwrap())
    });
    insta::assert_snapshot!(refusals.join("\n"));
}

fn run(sandbox: &Sandbox, line: &str) {
    sandbox.run(&line.split(' ').collect::<Vec<_>>()).clean();
}

fn colours(image: &Image) -> usize {
    image.pixels.iter().collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn a_flag_that_is_a_command_gets_a_tip() {
    let message = lifekit(&["convert", "glider", "x.png", "--view", "0,0,9,9"]).failed(2);
    assert!(message.contains("lifekit view -h") && message.contains("--area"), "{message}");
}

#[test]
fn a_film_frames_the_action_and_not_the_gliders_that_escape() {
    let sandbox = Sandbox::new();
    run(&sandbox, "convert r-pentomino a.gif --cell-size 1 --margin 0");
    run(&sandbox, "run r-pentomino -g 4000 --frames 5 -o b.gif --cell-size 1 --margin 0");
    for (width, height) in ["a.gif", "b.gif"].map(|name| gif(&sandbox, name).0[0].size()) {
        assert!((109..150).contains(&width) && (51..100).contains(&height), "{width} x {height}");
    }
    run(&sandbox, "run glider -g 400 --frames 5 -o c.gif --cell-size 1 --margin 0");
    assert_eq!(gif(&sandbox, "c.gif").0[0].size(), (103, 103));
}

#[test]
fn a_loop_with_ages_or_trails_has_no_jump() {
    let sandbox = Sandbox::new();
    for (name, period) in [("gosper", 30), ("lwss", 4), ("pulsar", 3)] {
        for colour in ["age", "trail"] {
            let frames = period + 1;
            run(&sandbox, &format!("convert {name} x.gif --colour {colour} --frames {frames}"));
            let (frames, _) = gif(&sandbox, "x.gif");
            assert!(frames[0] == frames[period] && colours(&frames[0]) > 2, "{name} {colour}");
        }
    }
}

#[test]
fn a_still_picture_has_the_ages_and_trails_of_its_run() {
    let (sandbox, look) = (Sandbox::new(), "--area -30,-30,60,60 --cell-size 1 --colour");
    for colour in ["age", "trail"] {
        run(&sandbox, &format!("run r-pentomino -g 150 -o film.gif {look} {colour}"));
        run(&sandbox, &format!("run r-pentomino -g 150 -o still.png {look} {colour}"));
        run(
            &sandbox,
            &format!("run r-pentomino -g 150 --every 25 -o all/ --to png {look} {colour}"),
        );
        let still = png(&sandbox, "still.png");
        assert!(colours(&still) > 8 && still == png(&sandbox, "all/R-pentomino-150.png"));
        assert!(gif(&sandbox, "film.gif").0[150] == still, "{colour}");
    }
    let unrun = sandbox.run(&["convert", "glider", "x.png", "--colour", "age"]);
    assert!(unrun.stderr.contains("has not run"), "{}", unrun.stderr);
}

#[test]
fn a_large_pattern_is_shaded_by_its_density() {
    let sandbox = Sandbox::new();
    run(&sandbox, "convert 4o4b2o4090bo$4o4b2o$4o4b2o$4o4b2o! x.png --margin 0");
    let image = png(&sandbox, "x.png");
    let greys = [0, 2, 1025, 1].map(|column| image.at(column, 0)[0]);
    assert!(greys[0] == 0 && greys.is_sorted_by(|a, b| a < b), "{greys:?}");
}

#[test]
fn a_bounded_grid_shows_its_edge() {
    let sandbox = Sandbox::new();
    run(&sandbox, "convert o! -r B3/S23:T9,5 x.png --cell-size 1");
    let image = png(&sandbox, "x.png");
    let inside = image.pixels.iter().filter(|&&pixel| pixel != image.at(0, 0)).count();
    assert_eq!((image.size(), inside), ((11, 7), 9 * 5));
    run(&sandbox, "convert o! -r B3/S23:T9000,9000 y.png --cell-size 1");
    assert_eq!(png(&sandbox, "y.png").text(), "... .O. ...");
}

#[test]
fn hexagonal_cells_are_drawn_as_hexagons() {
    let sandbox = Sandbox::new();
    run(&sandbox, "convert 2o$obo$b2o! -r B2/S34H x.png --cell-size 8 --margin 0");
    for command in ["diff", "find"] {
        let ring = "2o$obo$b2o!";
        run(
            &sandbox,
            &format!("{command} {ring} {ring} -r B2/S34H -o y.png --cell-size 8 --margin 0"),
        );
        assert_eq!(png(&sandbox, "y.png").size(), png(&sandbox, "x.png").size(), "{command}");
    }
    let svg = sandbox.run(&["convert", "o!", "-r", "B2/S34H", "--to", "svg", "--grid"]).clean();
    insta::assert_snapshot!(png(&sandbox, "x.png").text().replace(' ', "\n") + "\n\n" + &svg);
}

#[test]
fn several_patterns_make_a_contact_sheet() {
    let sandbox = Sandbox::new();
    sandbox.write("all/a.rle", "#N <b>Bar</b>\n3o!").write("all/b.cells", "OO\nOO");
    sandbox.write("all/c.rle", "x = 2, y = 1, rule = WireWorld\nAB!");
    run(&sandbox, "convert all -o sheet.png");
    let image = png(&sandbox, "sheet.png");
    assert_eq!(image.size(), (2 * 152, 2 * 184));
    assert_eq!([image.at(76, 76), image.at(228, 260)], [[0, 0, 0, 255], [255; 4]]);
    assert!((142..158).any(|y| (0..152).any(|x| image.at(x, y) != [255; 4])), "it has a name");
    run(&sandbox, "convert all -o sheet.svg");
    let svg = sandbox.read("sheet.svg");
    assert!(
        ["&lt;b&gt;Bar&lt;/b&gt;", "b", "c"]
            .iter()
            .all(|it| svg.contains(&format!(">{it}</text>")))
    );
}

#[test]
fn a_logarithmic_plot_marks_powers_of_ten() {
    let labels = |flag| {
        let sandbox = Sandbox::new();
        sandbox.run(&["run", "gosper", "-g", "2^30", "--json", "--plot", "p.svg", flag]).clean();
        let svg = sandbox.read("p.svg");
        let texts = svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next());
        texts.filter(|text| text.starts_with(char::is_numeric)).collect::<Vec<_>>().join(" ")
    };
    let across = "1 10 100 1000 1e4 1e5 1e6 1e7 1e8 1e9";
    assert_eq!(labels("--log"), format!("10 100 1000 1e4 1e5 1e6 1e7 1e8 1e9 {across}"));
    assert_eq!(labels("--log=x"), format!("0 5e7 1e8 1.5e8 2e8 {across}"));
}
