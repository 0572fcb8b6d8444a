//! The game's own capitals: strokes on a grid six high, with cut corners.

use egui::{Pos2, pos2};

pub const HEIGHT: f32 = 6.0;
const GAP: f32 = 2.0;

/// Strokes are parted by `|`, and each point is a column and a row from the top.
fn glyph(letter: char) -> &'static str {
    match letter.to_ascii_uppercase() {
        'A' => "06 01 10 30 41 46|04 44",
        'B' => "33 44 45 36 06 00 30 41 42 33 03",
        'C' => "40 10 01 05 16 46",
        'D' => "00 30 41 45 36 06 00",
        'E' => "40 00 06 46|03 33",
        'F' => "40 00 06|03 33",
        'G' => "40 10 01 05 16 46 43 23",
        'H' => "00 06|40 46|03 43",
        'I' => "00 06",
        'J' => "40 45 36 16 05",
        'K' => "00 06|40 41 23 03|23 45 46",
        'L' => "00 06 46",
        'M' => "06 00 10 33 50 60 66",
        'N' => "06 00 10 36 46 40",
        'O' | '0' => "10 30 41 45 36 16 05 01 10",
        'P' => "06 00 30 41 43 34 04",
        'Q' => "10 30 41 45 36 16 05 01 10|24 47",
        'R' => "06 00 30 41 42 33 03|23 45 46",
        'S' => "40 10 01 02 13 33 44 45 36 06",
        'T' => "00 40|20 26",
        'U' => "00 05 16 36 45 40",
        'V' => "00 03 26 43 40",
        'W' => "00 06 16 33 56 66 60",
        'X' => "00 01 45 46|40 41 05 06",
        'Y' => "00 02 24 42 40|24 26",
        'Z' => "00 40 41 05 06 46",
        '1' => "11 20 26|06 46",
        '2' => "01 10 30 41 42 05 06 46",
        '3' => "00 30 41 42 33 13|33 44 45 36 06",
        '4' => "00 03 14 44|40 46",
        '5' => "40 00 03 33 44 45 36 06",
        '6' => "30 10 01 05 16 36 45 44 33 03",
        '7' => "00 40 41 16",
        '8' => "13 02 01 10 30 41 42 33|13 33 44 45 36 16 05 04 13",
        '9' => "16 36 45 41 30 10 01 02 13 43",
        ':' => "02 02|05 05",
        '.' | ',' => "06 06",
        '!' => "00 04|06 06",
        '\'' => "00 01",
        '-' => "03 33",
        '+' => "03 43|21 25",
        '/' => "06 30",
        '%' => "06 40|00 01|45 46",
        '<' => "21 03 25",
        '>' => "01 23 05",
        ' ' => "",
        _ => "01 10 30 41 42 23 24|26 26",
    }
}

/// A text's strokes, and its width.
pub fn set(text: &str) -> (Vec<Vec<Pos2>>, f32) {
    let (mut strokes, mut left) = (Vec::new(), 0.0);
    for letter in text.chars() {
        let mut width = if letter == ' ' { GAP } else { 0.0 };
        for stroke in glyph(letter).split_terminator('|') {
            let points =
                stroke.as_bytes().chunks(3).map(|point| [point[0], point[1]].map(|digit| f32::from(digit - b'0')));
            width = points.clone().fold(width, |width, [column, _]| width.max(column));
            strokes.push(points.map(|[column, row]| pos2(left + column, row)).collect());
        }
        left += width + GAP;
    }
    (strokes, left - GAP)
}
