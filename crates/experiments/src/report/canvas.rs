//! Draws one picture as SVG, PNG or PDF, in the same units and with a font that needs no installing.

use std::path::Path;
use std::sync::{Arc, LazyLock, Once};

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use svg2pdf::usvg;

use games::error::{Error, Result, bad_input};
use games::outputs::{self, Outputs};

/// The backends round to whole units and do not smooth edges, so pictures are drawn this many times larger and scaled down.
const ZOOM: f64 = 4.0;
/// The height of the title and the subtitle at the top of every picture.
pub(super) const HEADING: f64 = 56.0;
/// A PDF is as wide as a column of a two-column paper, in inches, unless its text would then be too small.
const COLUMN_WIDTH: f64 = 3.25;
/// plotters writes text to an SVG at this share of the size that it is given.
const SVG_TEXT_SCALE: f64 = 1.0 / 1.24;
/// No picture has text below size 14, and at this width that is just over 7 points in a column.
pub(super) const PRINT_WIDTH: f64 = (14.0 * SVG_TEXT_SCALE * COLUMN_WIDTH * 72.0 / 7.0).floor() - 1.0;
pub(crate) const FORMATS: [&str; 3] = ["svg", "png", "pdf"];
const FONT: &str = "sans-serif";
pub(super) const INK: RGBColor = RGBColor(34, 34, 34);
pub(super) const FAINT_INK: RGBColor = RGBColor(95, 95, 95);
pub(super) const GRID: RGBColor = RGBColor(228, 228, 228);
/// Okabe and Ito's palette, which readers with any common colour blindness can tell apart, and two more.
pub(super) const COLOURS: [RGBColor; 9] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
    RGBColor(136, 34, 85),
];

pub(super) type Point = (f64, f64);
pub(crate) type Drawn<B, T = ()> =
    std::result::Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub trait Picture {
    /// The width and height.
    fn size(&self) -> (f64, f64);

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B>;

    /// Adds `name.svg`, `name.png` and `name.pdf`.
    fn save_all(&self, outputs: &Outputs, name: &str) -> Result<()> {
        self.save_as(&FORMATS, outputs, name)
    }

    fn save_as(&self, formats: &[&str], outputs: &Outputs, name: &str) -> Result<()> {
        formats.iter().try_for_each(|format| outputs.add(&format!("{name}.{format}"), || self.bytes(format)))
    }

    /// Writes a PNG, a PDF or an SVG file, according to the extension of `path`.
    fn save(&self, path: &Path) -> Result<()> {
        let (outputs, name) = Outputs::of_file(path)?;
        outputs.add(name, || self.bytes(format_of(path)?))?;
        outputs.update()
    }

    fn bytes(&self, format: &str) -> Result<Vec<u8>> {
        match format {
            "png" => png(self),
            "pdf" => self.pdf(),
            _ => self.svg().map(String::into_bytes),
        }
    }

    fn svg(&self) -> Result<String> {
        svg(self, true)
    }

    /// The same with no heading, and laid out for a narrow column if it can be.
    fn narrow_svg(&self) -> Result<String> {
        svg(self, false)
    }

    /// The picture for a paper, where a caption takes the place of its heading.
    fn pdf(&self) -> Result<Vec<u8>> {
        let mut options = usvg::Options::default();
        let fonts = options.fontdb_mut();
        fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
        fonts.set_sans_serif_family("DejaVu Sans");
        let tree = usvg::Tree::from_str(&svg(self, false)?, &options).map_err(failed)?;
        let page = svg2pdf::PageOptions { dpi: (self.size().0.min(PRINT_WIDTH) / COLUMN_WIDTH) as f32 };
        let mut pdf = svg2pdf::to_pdf(&tree, svg2pdf::ConversionOptions::default(), page).map_err(failed)?;
        // It uses nothing newer than this version, and pdfLaTeX warns of any later one.
        pdf[..8].copy_from_slice(b"%PDF-1.5");
        Ok(with_sorted_resources(&pdf))
    }
}

/// svg2pdf lists a page's resources in the order of a hash map, one to a line, such as `/gs0 7 0 R`. Sorting each run of
/// those lines gives one picture the same bytes every time, and moves nothing else.
fn with_sorted_resources(pdf: &[u8]) -> Vec<u8> {
    let is_resource = |line: &[u8]| {
        let entry = line.trim_ascii();
        matches!(entry, [b'/', b'a'..=b'z', b'a'..=b'z', b'0'..=b'9', ..]) && entry.ends_with(b" 0 R")
    };
    let mut lines = Vec::from_iter(pdf.split_inclusive(|&byte| byte == b'\n'));
    lines.chunk_by_mut(|a, b| is_resource(a) && is_resource(b)).for_each(<[_]>::sort_unstable);
    lines.concat()
}

fn svg(picture: &(impl Picture + ?Sized), has_heading: bool) -> Result<String> {
    let (mut svg, (width, height)) = (String::new(), zoomed_size(picture));
    render(picture, SVGBackend::with_string(&mut svg, (width, height)), 0.0, has_heading).map_err(failed)?;
    // The `viewBox` keeps the zoomed size, so a smaller width and height scale the drawing down.
    let frame = |zoom: u32, top: u32| {
        let height = height - top;
        format!(r#"width="{}" height="{}" viewBox="0 {top} {width} {height}""#, width / zoom, height / zoom)
    };
    let top = if has_heading { 0 } else { pixels(HEADING) as u32 };
    Ok(svg.replacen(&frame(1, 0), &frame(ZOOM as u32, top), 1))
}

fn format_of(path: &Path) -> Result<&'static str> {
    let is_its = |format: &&str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(format));
    let format = FORMATS.into_iter().find(is_its);
    format.ok_or_else(|| bad_input!("{}: a plot's name must end in .svg, .png or .pdf", path.display()))
}

/// Checks that a picture can be saved at `path`, so that a bad path fails before any long work.
pub fn prepare(path: &Path) -> Result<()> {
    format_of(path).and_then(|_| outputs::prepare_file(path))
}

fn zoomed_size(picture: &(impl Picture + ?Sized)) -> (u32, u32) {
    let (width, height) = picture.size();
    (width as u32 * ZOOM as u32, height as u32 * ZOOM as u32)
}

fn render<B: DrawingBackend>(
    picture: &(impl Picture + ?Sized),
    backend: B,
    text_drop: f64,
    has_heading: bool,
) -> Drawn<B> {
    static FONT_LOADED: Once = Once::new();
    // If the font does not load, drawing the first text reports the error.
    FONT_LOADED
        .call_once(|| drop(plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())));
    let pen = Pen { area: backend.into_drawing_area(), text_drop, has_heading };
    pen.area.fill(&WHITE)?;
    picture.draw(&pen)?;
    pen.area.present()
}

/// Smooths edges by averaging each block of 2 by 2 drawn pixels.
fn png(picture: &(impl Picture + ?Sized)) -> Result<Vec<u8>> {
    let (width, height) = zoomed_size(picture);
    let mut fine = vec![0; width as usize * height as usize * 3];
    render(picture, BitMapBackend::with_buffer(&mut fine, (width, height)), 0.14, true).map_err(failed)?;
    let mut pixels = Vec::with_capacity(fine.len() / 4);
    for rows in fine.chunks_exact(width as usize * 6) {
        let (upper, lower) = rows.split_at(width as usize * 3);
        for (a, b) in upper.as_chunks::<6>().0.iter().zip(lower.as_chunks::<6>().0) {
            pixels
                .extend([0, 1, 2].map(|c| {
                    ([a[c], a[c + 3], b[c], b[c + 3]].map(u16::from).iter().sum::<u16>() / 4) as u8
                }));
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width / 2, height / 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).map_err(failed)?;
    Ok(bytes)
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("cannot draw a plot: {cause}"))
}

pub struct Pen<B: DrawingBackend> {
    pub(super) area: DrawingArea<B, Shift>,
    /// Text is lowered by this share of its size, because the bitmap backend draws it too high.
    pub(super) text_drop: f64,
    has_heading: bool,
}

/// A length of the picture in the backend's units.
pub(super) fn pixels(length: f64) -> i32 {
    (length * ZOOM).round() as i32
}

pub(super) fn pixel((x, y): Point) -> (i32, i32) {
    (pixels(x), pixels(y))
}

pub(super) fn unzoomed((x, y): (i32, i32)) -> Point {
    (f64::from(x) / ZOOM, f64::from(y) / ZOOM)
}

pub(super) fn font(size: f64) -> FontDesc<'static> {
    (FONT, size * ZOOM).into_font()
}

impl<B: DrawingBackend> Pen<B> {
    pub(super) fn heading(&self, title: &str, subtitle: &str, left: f64) -> Drawn<B> {
        if !self.has_heading {
            return Ok(());
        }
        self.text(&shortened(title, 64), (left, 22.0), 20.0, INK, HPos::Left)?;
        self.text(&shortened(subtitle, 96), (left, 46.0), 14.0, FAINT_INK, HPos::Left)
    }

    pub(super) fn text(&self, words: &str, at: Point, size: f64, colour: RGBColor, anchor: HPos) -> Drawn<B> {
        let style = font(size).color(&colour).pos(Pos::new(anchor, VPos::Center));
        self.area.draw_text(words, &style, pixel((at.0, at.1 + size * self.text_drop)))
    }

    /// Text that reads upward.
    pub(super) fn upright_text(&self, words: &str, at: Point, size: f64) -> Drawn<B> {
        let style = font(size).transform(FontTransform::Rotate270).color(&INK);
        self.area.draw_text(words, &style.pos(Pos::new(HPos::Center, VPos::Center)), pixel(at))
    }

    pub(super) fn stroke(&self, points: &[Point], colour: RGBColor, width: f64, dashed: bool) -> Drawn<B> {
        let path = Vec::from_iter(points.iter().copied().map(pixel));
        let style = colour.stroke_width(pixels(width) as u32);
        match dashed {
            true => self.area.draw(&DashedPathElement::new(path, pixels(7.0), pixels(5.0), style)),
            false => self.area.draw(&PathElement::new(path, style)),
        }
    }

    pub(super) fn fill(&self, points: impl Iterator<Item = Point>, colour: RGBAColor) -> Drawn<B> {
        self.area.draw(&Polygon::new(Vec::from_iter(points.map(pixel)), colour.filled()))
    }

    pub(super) fn square(&self, (x, y): Point, side: f64, colour: RGBAColor) -> Drawn<B> {
        self.rectangle((x - side / 2.0, y - side / 2.0), (x + side / 2.0, y + side / 2.0), colour)
    }

    pub(super) fn rectangle(&self, from: Point, to: Point, colour: RGBAColor) -> Drawn<B> {
        self.area.draw(&Rectangle::new([from, to].map(pixel), colour.filled()))
    }
}

/// Cuts text to at most `longest` characters by leaving out its middle. A letter that the font lacks becomes its
/// code point, since empty boxes would all look alike.
pub(super) fn shortened(words: &str, longest: usize) -> String {
    let drawn = |letter: char| match can_draw(letter) {
        true => letter.to_string(),
        false => format!("[U+{:04X}]", u32::from(letter)),
    };
    let words = String::from_iter(words.chars().filter(|letter| !letter.is_control()).map(drawn));
    let letters = Vec::from_iter(words.chars());
    match letters.len().checked_sub(longest) {
        Some(excess @ 1..) => {
            letters[..longest / 3].iter().chain(&['…']).chain(&letters[longest / 3 + excess + 1..]).collect()
        }
        _ => words,
    }
}

fn can_draw(letter: char) -> bool {
    static FACE: LazyLock<Option<ttf_parser::Face>> =
        LazyLock::new(|| ttf_parser::Face::parse(dejavu::sans::regular(), 0).ok());
    letter.is_ascii() || FACE.as_ref().is_some_and(|face| face.glyph_index(letter).is_some())
}

/// What to tell the user if the plots cannot show one of these names as it is.
pub(crate) fn font_warning<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let name = names.into_iter().find(|name| !name.chars().all(can_draw))?;
    Some(format!(
        "the plots' font lacks letters of {}, and shows their code points; for a figure, use names in Latin, Greek \
         or Cyrillic letters",
        games::text::quote(name)
    ))
}
