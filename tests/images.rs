//! Pictures, photos and text as sources.

use lifekit::{
    Catalog, CellSet, Pattern, Picture, PictureFormat, PictureOptions, ReadOptions, Reader, Record,
    Theme,
};

use crate::support::{Sandbox, lifekit};

type Rgb = [u8; 3];
const WHITE: Rgb = [255; 3];
const BLACK: Rgb = [0; 3];
const GREY: Rgb = [192; 3];

fn read(bytes: &[u8], photo_width: u64) -> lifekit::Result<Record> {
    let mut options = ReadOptions::default();
    options.photo_width = photo_width.try_into().ok();
    Reader::new(bytes, &options)?.next().unwrap()
}

fn cells_in(bytes: &[u8]) -> CellSet {
    let record = read(bytes, 0).unwrap();
    assert_eq!(record.warnings, []);
    record.pattern.cells.at_origin().unwrap()
}

fn error_of(bytes: &[u8]) -> String {
    read(bytes, 0).unwrap_err().to_string()
}

fn named(name: &str) -> CellSet {
    Catalog::builtin().find(name).unwrap().cells.at_origin().unwrap()
}

fn png((width, height): (i64, i64), colour: impl Fn(i64, i64) -> Rgb) -> Vec<u8> {
    let pixels = (0..width * height).flat_map(|at| colour(at % width, at / width));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter(pixels)).unwrap();
    bytes
}

#[test]
fn lifekits_own_pictures_read_back() {
    let soup = Pattern::soup(31, 20, 0.6, 1).unwrap().cells;
    let ring: Pattern = "3o$obo$3o!".parse().unwrap();
    let all = ["block", "blinker", "glider", "bi-block", "blockade", "gosper"].map(named);
    for cells in all.into_iter().chain([soup, ring.cells]) {
        for (size, index) in
            [1, 2, 3, 4, 5, 6, 9, 16].into_iter().flat_map(|it| (0..12).map(move |to| (it, to)))
        {
            let mut options = PictureOptions::default();
            (options.cell_size, options.grid) = (Some(size), index % 2 == 1);
            options.theme = [Theme::Light, Theme::Dark, Theme::Transparent][index % 3];
            // A block without a margin is the very picture of one larger cell.
            options.margin = (index >= 6 && cells.population() != 4).then_some(0);
            let (mut bytes, format) =
                (Vec::new(), [PictureFormat::Png, PictureFormat::Gif][index / 2 % 2]);
            let picture = Picture::new(cells.bounds().unwrap(), &Default::default(), &options);
            picture.write(&mut bytes, format, &cells).unwrap();
            assert_eq!(cells_in(&bytes), cells, "{format:?} {options:?}");
        }
    }
}

#[test]
fn the_cells_are_found_among_lines_borders_and_cut_edges() {
    let styles = [
        (WHITE, BLACK, GREY, 1),
        (WHITE, BLACK, GREY, 2),
        (WHITE, BLACK, BLACK, 1),
        ([48; 3], WHITE, [80; 3], 1),
        ([48; 3], WHITE, [48; 3], 1),
        (BLACK, [255, 255, 0], BLACK, 0),
    ];
    // The pixels of a margin and of a border around the grid, or those cut from its top and left.
    let frames = [(0, 0, 0), (0, 0, 3), (0, 2, 0), (11, 1, 0), (24, 0, 0)];
    for cells in ["glider", "beehive", "pulsar", "gosper", "blinker"].map(named) {
        for ((dead, live, ruling, line), (margin, border, cut)) in
            styles.into_iter().flat_map(|it| frames.map(|to| (it, to)))
        {
            let (bounds, pitch) = (cells.bounds().unwrap(), 7 + line);
            let [width, height] =
                [bounds.width, bounds.height].map(|side| (side as i64 + 4) * pitch + line);
            let colour = |x: i64, y: i64| {
                let (x, y) = (x + cut - margin - border, y + cut - margin - border);
                match (-x).max(-y).max(x + 1 - width).max(y + 1 - height) {
                    outside if outside > border => [200, 210, 220],
                    1.. => live,
                    _ if x % pitch < line || y % pitch < line => ruling,
                    _ if cells.get(x / pitch - 2, y / pitch - 2) == 1 => live,
                    _ => dead,
                }
            };
            if line == 0 && cells.population() == 3 && cut + margin + border > 0 {
                // Only a whole grid tells a plain bar from one of more and smaller cells.
                continue;
            }
            let more = 2 * (margin + border) - cut;
            let found = cells_in(&png((width + more, height + more), colour));
            assert_eq!(found, cells, "{dead:?} {ruling:?} {line} {margin} {border} {cut}");
        }
    }
}

#[test]
fn without_a_margin_the_dead_colour_is_a_guess_with_a_warning() {
    let glider = named("glider");
    let record =
        read(&png((15, 15), |x, y| [WHITE, BLACK][usize::from(glider.get(x / 5, y / 5))]), 0)
            .unwrap();
    assert_eq!(record.pattern.cells, glider);
    assert!(record.warnings[0].message.contains("#ffffff was taken as dead"));
}

#[test]
fn a_pbm_is_read_by_its_size_and_not_by_its_lines() {
    let doubled = b"P1 6 6 001100 001100 000011 000011 111111 111111";
    for bytes in
        [&b"P1\n# by hand\n3 3\n0 1\n0 0 0 1 1\n1 1\n"[..], b"P4 3 3\n\x40\x20\xe0", doubled]
    {
        assert_eq!(cells_in(bytes), named("glider"));
    }
    assert_eq!(cells_in(b"P1 3 3 111 101 111").population(), 8);
    assert!(error_of(b"P1\n3 3\n010 001").ends_with("is 9 pixels, but it has 6"));
    assert!(error_of(b"P4 3 3\n\x40").ends_with("it has fewer"));
    assert!(error_of(b"P2 1 1\n255 7").contains("PGM"));
    assert_eq!(read(b"P4 glider\nbo$2bo$3o!", 0).unwrap().pattern.cells, named("glider"));
}

#[test]
fn what_is_no_clean_grid_points_to_width() {
    let shades = png((64, 64), |x, _| [4 * x as u8; 3]);
    let disc =
        png((64, 64), |x, y| if (x - 32).pow(2) + (y - 32).pow(2) < 500 { BLACK } else { WHITE });
    let pulsar = named("pulsar");
    let uneven = png((112, 112), |x, y| {
        [WHITE, BLACK][usize::from(pulsar.get(x * 2 / 15 - 1, y * 2 / 15 - 1))]
    });
    let gun = named("gosper");
    let enlarged =
        png((180, 60), |x, y| [WHITE, BLACK][usize::from(gun.get(x * 5 / 22 - 2, y * 5 / 22 - 2))]);
    let three = png((40, 40), |x, y| [WHITE, BLACK, GREY][((x / 8 + y / 8) % 3) as usize]);
    let sandbox = Sandbox::new();
    sandbox.run(&["convert", "o9999bo!", "far.png"]).clean();
    for bytes in
        [shades, disc, uneven, enlarged, three, std::fs::read(sandbox.path("far.png")).unwrap()]
    {
        assert!(error_of(&bytes).contains("--width"));
    }
}

#[test]
fn a_photo_is_dithered_so_that_dark_is_dense() {
    let photo = png((300, 150), |x, _| [[255, 191, 0][x as usize / 100]; 3]);
    let Pattern { cells, frame, .. } = read(&photo, 60).unwrap().pattern;
    assert_eq!(frame.map(|frame| (frame.width, frame.height)), Some((60, 30)));
    let third = |index| cells.cells().unwrap().filter(|cell| cell.x / 20 == index).count();
    assert!(third(0) == 0 && (135..165).contains(&third(1)) && third(2) >= 595);
}

#[test]
fn a_vast_or_damaged_picture_is_refused() {
    let mut vast = Vec::new();
    drop(png::Encoder::new(&mut vast, 60_000, 60_000).write_header());
    let gif =
        b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
    for bytes in [&vast[..], gif, b"P4 99999999999 99999999999\n\0"] {
        assert!(error_of(bytes).contains("past the limit"));
    }
    let whole = png((9, 9), |x, _| [WHITE, BLACK][x as usize % 2]);
    assert!(error_of(&whole[..50]).contains("cut short"));
    assert!(read(&whole, 1 << 40).unwrap_err().to_string().contains("past the limit"));
}

#[test]
fn a_folder_leaves_its_pictures_out_and_a_picture_is_not_overwritten_by_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("all/bar.rle", "3o!").write("all/dot.pbm", "P1 1 1 1");
    sandbox.run(&["convert", "glider", "all/glider.png"]).clean();
    assert_eq!(sandbox.run(&["inspect", "all", "--json"]).json().len(), 1);
    assert_eq!(sandbox.run(&["inspect", "all/glider.png", "--json"]).json()[0]["format"], "png");
    assert!(
        sandbox.run(&["convert", "all/glider.png", "all/glider.png"]).failed(1).contains("--force")
    );
}

#[test]
fn text_is_written_in_cells() {
    insta::assert_snapshot!(lifekit(&["convert", "text:Hi, Zoë\\n42", "--to", "cells"]).clean());
    assert!(lifekit(&["convert", "text:生"]).failed(1).contains("has no '生'"));
    assert!(lifekit(&["convert", "text: "]).failed(1).contains("text:Hello"));
}
