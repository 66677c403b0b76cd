//! SVGs: effects, what the libraries would get wrong, the pictures inside, and the limits of work.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{ImageFormat, Rgb, RgbImage};

use crate::support::Folder;
use crate::support::pixels::{
    BLUE, RED, WHITE, assert_color, bounds_where, difference, encoded, plain,
};

const BLACK: [u8; 3] = [0; 3];
const GREY: [u8; 3] = [128; 3];

/// Makes a drawing one that has to be painted, without showing.
const NOT_FLAT: &str = "<rect width='.01' height='.01' style='mix-blend-mode:multiply'/>";

const GRADIENT: &str = "<linearGradient id='g'><stop stop-color='red'/>\
    <stop offset='1' stop-color='blue'/></linearGradient>";

/// A card of two inches square, which this file fills.
fn card_of(art: &str) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'\n[[cards]]\nname = 'Pic'\nsize = '50.8x50.8'\nlayout = 'picture'\n\
         back = 'none'\nart = '{art}'"
    ))
}

fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{body}</svg>")
}

/// A card with a drawing of 100 units square.
fn card(body: &str) -> Folder {
    let folder = card_of("a.svg");
    folder.write("a.svg", svg(body));
    folder
}

const PDF: &str = "output/t/pdf/single-cards.pdf";

/// The card from the PDF and from the PNG, at about 2.5 pixels to a unit.
fn both(folder: &Folder) -> [RgbImage; 2] {
    folder.run("check --strict").ok();
    folder.run("export pdf --bleed 0").ok();
    folder.run("export png --dpi 127").ok();
    let png = folder.png("output/t/png/001-pic.png");
    [folder.pdf(PDF).render(0, 5.0), png]
}

#[track_caller]
fn assert_shows(body: &str, colors: &[(f64, f64, [u8; 3])]) {
    for picture in both(&card(body)) {
        for &(x, y, color) in colors {
            assert_color(&picture, x / 100.0, y / 100.0, color);
        }
    }
}

/// The width of the widest bitmap in the card's PDF, or 0 if it has none.
fn widest_bitmap(folder: &Folder) -> i64 {
    folder.run("export pdf --bleed 0").ok();
    let pdf = lopdf::Document::load_mem(&folder.read(PDF)).unwrap();
    let streams = pdf
        .objects
        .values()
        .filter_map(|object| object.as_stream().ok());
    let widths = streams.filter_map(|stream| stream.dict.get(b"Width").ok()?.as_i64().ok());
    widths.max().unwrap_or(0)
}

fn image(address: &str) -> String {
    format!("<image width='100' height='100' preserveAspectRatio='none' href='{address}'/>")
}

fn embedded(bytes: &[u8]) -> String {
    image(&format!("data:;base64,{}", BASE64_STANDARD.encode(bytes)))
}

#[test]
fn a_drawing_with_an_effect_is_painted_at_450_dpi_whatever_its_units() {
    for scale in [0.02, 1.0, 40.0] {
        let [corner, side, blur] = [25.0, 50.0, 1.0].map(|length| length / scale);
        let folder = card(&format!(
            "<filter id='f' x='0' y='0' width='1' height='1'>\
             <feGaussianBlur stdDeviation='{blur}'/></filter><g transform='scale({scale})'>\
             <rect x='{corner}' y='{corner}' width='{side}' height='{side}' filter='url(#f)'/></g>"
        ));
        assert_eq!(widest_bitmap(&folder), 900, "at {scale}");
    }
}

#[test]
fn a_drawing_that_is_slow_to_paint_gets_300_dpi() {
    let blurs = "<feGaussianBlur stdDeviation='.1'/>".repeat(50);
    let folder = card(&format!(
        "<filter id='f'>{blurs}</filter><rect width='99' height='99' filter='url(#f)'/>"
    ));
    assert_eq!(widest_bitmap(&folder), 600);
}

#[test]
fn gradients_and_opacity_stay_as_vectors_and_look_as_resvg_paints_them() {
    let fading = "<stop stop-color='red'/><stop offset='.6' stop-color='lime'/>\
        <stop offset='.6' stop-color='black'/><stop offset='1' stop-color='blue' stop-opacity='0'/>";
    let gradients = [
        ("linear", "x1='.2' y2='.7' gradientTransform='skewX(20)'"),
        ("radial", "gradientTransform='scale(1 .6)'"),
        ("radial", "fx='.3' fy='.4' fr='.15'"),
    ];
    for (kind, keys) in gradients {
        let body = format!(
            "<{kind}Gradient id='g' {keys}>{fading}</{kind}Gradient><g opacity='.8'>\
             <rect width='99' height='70' fill='url(#g)' fill-opacity='.7'/>\
             <circle cx='50' cy='65' r='25' fill='gold' stroke='url(#g)' stroke-width='9'/></g>"
        );
        let vectors = card(&body);
        assert_eq!(widest_bitmap(&vectors), 0);
        let [_, painted] = both(&card(&format!("{body}{NOT_FLAT}")));
        for picture in both(&vectors) {
            assert!(difference(&picture, &painted) < 1.5, "{keys}");
        }
    }
}

#[test]
fn what_frames_cannot_show_exactly_is_painted() {
    let stops = "<stop stop-color='red'/><stop offset='1' stop-color='blue'/>";
    let square = "<rect width='99' height='99' fill='url(#g)'/>";
    let nested = format!(
        "{}{square}{}",
        "<g opacity='.9'>".repeat(9),
        "</g>".repeat(9)
    );
    for body in [
        format!("<radialGradient id='g' fx='1.2'>{stops}</radialGradient>{square}"),
        format!(
            "<linearGradient id='g' color-interpolation='linearRGB'>{stops}</linearGradient>{square}"
        ),
        format!("{GRADIENT}<path d='M0 0l99 99' stroke='url(#g)' stroke-dasharray='2'/>"),
        format!("{GRADIENT}{nested}"),
    ] {
        assert_eq!(widest_bitmap(&card(&body)), 900, "{body}");
    }
}

#[test]
fn gradients_and_text_stay_as_vectors() {
    let folder = card(&format!(
        "{GRADIENT}<text y='90' font-size='110' fill='url(#g)'>H</text>"
    ));
    assert_eq!(widest_bitmap(&folder), 0);
    let [pdf, png] = both(&folder);
    let [left, _, right, _] = bounds_where(&pdf, |[_, green, _]| green < 40).unwrap();
    assert!(right - left > 100.0);
    assert!(difference(&pdf, &png) < 2.0);
}

#[test]
fn a_painted_part_keeps_its_place_order_and_blend() {
    let body = "<rect width='100' height='50' fill='yellow'/><g transform='rotate(90 50 50)'>\
        <rect x='20' y='60' width='60' height='30' fill='cyan' \
        style='filter:blur(.5px);mix-blend-mode:multiply'/></g><rect y='55' width='99' height='9'/>";
    let colors = [
        (25.0, 35.0, [0, 255, 0]),
        (25.0, 60.0, BLACK),
        (25.0, 72.0, [0, 255, 255]),
        (75.0, 72.0, WHITE),
    ];
    assert_shows(body, &colors);
}

#[test]
fn an_inner_svg_has_its_opacity_and_transform_once() {
    let square = "<rect width='40' height='40'/>";
    assert_shows(
        &format!("<svg opacity='.5'>{square}</svg>"),
        &[(20.0, 20.0, GREY)],
    );
    let styled = format!("<style>.a{{opacity:.5}}</style><svg class='a'>{square}</svg>");
    assert_shows(&styled, &[(20.0, 20.0, GREY)]);
    let moved = format!("<svg transform='translate(25 25)'>{square}</svg>");
    assert_shows(&moved, &[(30.0, 30.0, BLACK), (80.0, 80.0, WHITE)]);
}

#[test]
fn a_non_scaling_stroke_keeps_its_width() {
    let body = "<g transform='scale(10)'><path d='M0 5h10' stroke='red' stroke-width='4' \
        style='vector-effect:non-scaling-stroke'/></g>";
    assert_shows(body, &[(50.0, 51.0, RED), (50.0, 54.0, WHITE)]);
}

#[test]
fn a_fill_shows_through_a_translucent_stroke() {
    let body = "<rect x='20' y='20' width='60' height='60' fill='red' stroke='blue' \
        stroke-width='20' stroke-opacity='.5'/>";
    assert_shows(body, &[(25.0, 50.0, [128, 0, 128])]);
}

#[test]
fn groups_may_be_nested_deeper_than_a_pdf_allows() {
    let open = "<g transform='translate(.01)'>".repeat(60);
    let close = "</g>".repeat(60);
    let body = format!("{GRADIENT}{open}<rect width='99' height='99' fill='url(#g)'/>{close}");
    assert_shows(&body, &[(2.0, 50.0, RED), (97.0, 50.0, BLUE)]);
}

#[test]
fn masks_and_clips_hide_what_they_do_in_a_browser() {
    let all = "width='100' height='100'";
    let masked =
        |paint| format!("<mask id='m'><rect {all} {paint}/></mask><rect {all} mask='url(#m)'/>");
    assert_shows(
        &masked("fill='white' fill-opacity='.5'"),
        &[(50.0, 50.0, GREY)],
    );
    assert_shows(&masked("fill='lime'"), &[(50.0, 50.0, [73; 3])]);
    let opposed = format!(
        "<clipPath id='c'><path d='M0 0h60v60H0z'/><path d='M40 40v60h60V40z'/></clipPath>\
         <rect {all} clip-path='url(#c)'/>"
    );
    assert_shows(&opposed, &[(50.0, 50.0, BLACK), (80.0, 20.0, WHITE)]);
}

#[test]
fn a_shadow_turns_with_its_shape_and_keeps_its_colour() {
    let body = "<g transform='rotate(180 50 50)'><rect x='30' y='30' width='40' height='40' \
        style='filter:drop-shadow(15px 0 0 #808080)'/></g>";
    assert_shows(body, &[(22.0, 50.0, GREY), (78.0, 50.0, WHITE)]);
}

#[test]
fn a_displacement_moves_by_its_scale() {
    let body = "<filter id='f' filterUnits='userSpaceOnUse' color-interpolation-filters='sRGB'>\
        <feFlood flood-color='#ff8000' result='map'/><feDisplacementMap in='SourceGraphic' \
        in2='map' scale='40' xChannelSelector='R' yChannelSelector='G'/></filter>\
        <rect x='50' y='20' width='20' height='60' filter='url(#f)'/>";
    assert_shows(body, &[(40.0, 50.0, BLACK), (60.0, 50.0, WHITE)]);
}

#[test]
fn a_bitmap_inside_looks_as_it_does_alone() {
    for name in ["art/exif-6.jpg", "art/lossy.webp"] {
        let alone = card_of(name);
        alone.input(name);
        alone.edit("deck.toml", "back =", "fit = 'contain'\nback =");
        alone.run("export png --dpi 127").ok();
        let expected = alone.png("output/t/png/001-pic.png");
        let inside = embedded(&alone.read(name)).replace("'none'", "'xMidYMid'");
        for more in ["", NOT_FLAT] {
            for picture in both(&card(&format!("{inside}{more}"))) {
                assert!(difference(&picture, &expected) < 4.0, "{name} {more}");
            }
        }
    }
}

#[test]
fn a_fine_bitmap_inside_is_averaged() {
    let stripes = RgbImage::from_fn(2032, 1016, |x, _| Rgb([255 * (x / 4 % 2) as u8; 3]));
    let inside = embedded(&encoded(&stripes, ImageFormat::Png));
    let folder = card(&format!("{inside}{NOT_FLAT}"));
    folder.run("export png --dpi 50").ok();
    let png = folder.png("output/t/png/001-pic.png");
    assert!(png.pixels().all(|pixel| (90..200).contains(&pixel[0])));
}

#[test]
fn a_bitmap_that_is_shrunk_for_painting_keeps_its_own_size() {
    let red = RgbImage::from_pixel(2000, 1000, Rgb(RED));
    let data = BASE64_STANDARD.encode(encoded(&red, ImageFormat::Png));
    let body = format!("<image transform='scale(.04)' href='data:;base64,{data}'/>{NOT_FLAT}");
    let colors = [(78.0, 38.0, RED), (82.0, 38.0, WHITE), (78.0, 42.0, WHITE)];
    assert_shows(&body, &colors);
}

#[test]
fn a_link_may_be_an_address_or_a_name() {
    let links = [
        ("caf%C3%A9%20red.png", "café red.png"),
        ("100%25.png", "100%25.png"),
        ("a..b.png", "a..b.png"),
    ];
    for (link, name) in links {
        let folder = card(&image(link));
        folder.write(name, plain(RED, ImageFormat::Png));
        assert_color(&both(&folder)[0], 0.5, 0.5, RED);
    }
    let outside = card(&image("%2E%2E/red.png"));
    outside.run("check").ok().says(&["is not followed"]);
}

#[test]
fn an_svg_inside_another_keeps_its_own_pictures() {
    let inner = svg(&embedded(&plain(RED, ImageFormat::Png)));
    assert_shows(&embedded(inner.as_bytes()), &[(50.0, 50.0, RED)]);
    let itself = card(&image("a.svg"));
    itself
        .run("check")
        .ok()
        .says(&["inside too many other SVGs"]);
}

#[test]
fn a_face_is_found_by_its_postscript_name() {
    let text = |font| card(&format!("<text y='70' font-size='60' {font}>Rag</text>"));
    let [_, by_face] = both(&text("font-family='NotoSans-Bold'"));
    let [_, by_family] = both(&text("font-family='noto sans' font-weight='bold'"));
    assert!(by_face == by_family);
}

#[test]
fn the_habits_of_drawing_programs_change_nothing() {
    let text = |more| card(&format!("<text y='70' font-size='60' {more}>   Rag</text>"));
    let [_, clean] = both(&text(""));
    for habit in ["style='marker:none'", "space='preserve'"] {
        assert!(both(&text(habit))[1] == clean, "{habit}");
    }
}

#[test]
fn what_is_ignored_is_told() {
    let square = "<rect width='9' height='9'/>";
    let styled = card(&format!(
        "<style>@media print{{rect{{fill:red}}}}</style>{square}"
    ));
    styled.run("check --strict").ok().says(&["note", "@media"]);
    let linked = card(&format!("<use href='other.svg#a'/>{square}"));
    linked.run("check --strict").exits(1).says(&["other.svg#a"]);
}

#[test]
fn what_usvg_would_skip_is_a_warning() {
    let square = |keys| format!("<rect width='9' height='9' {keys}/>");
    let cases = [
        (square("fill='var(--ink)'"), "var(--ink)"),
        (square("style='transform:rotate3d(1,1,1,9deg)'"), "rotate3d"),
        (square("clip-path='circle(40%)'"), "circle(40%)"),
        (square("mask='url(#gone)'"), "#gone"),
        (square("rx='calc(1px + 1px)'"), "`rx`"),
        (square("filter='glow(2)'"), "glow(2)"),
        (square("filter='url(#gone)'"), "#gone"),
        (
            square("color='oklch(60% 0.2 30)' fill='currentColor'"),
            "oklch",
        ),
        (
            "<path d='M9 9H50' stroke='red' filter='blur(1px)'/>".into(),
            "level",
        ),
        (
            square("color='oklch(60% 0.2 30)' filter='drop-shadow(1px 1px)'"),
            "oklch",
        ),
        (square("style='font-size:2rem;stroke-width:1em'"), "2rem"),
        (square("y='6 '"), "`y`"),
        (square("x='2 3'"), "`x`"),
        ("<text y='9' style='font-size:2rem'>a</text>".into(), "2rem"),
        ("<text y='9' letter-spacing='1ch'>a</text>".into(), "1ch"),
        (
            "<text><textPath href='#p'>a</textPath></text>".into(),
            "`p`",
        ),
        (
            "<filter><feBlend in2='BackgroundImage'/></filter>".into(),
            "BackgroundImage",
        ),
        ("<image width='9' height='9'/>".into(), "no `href`"),
        ("<text y='50'>a&#x10FFFD;</text>".into(), "U+10FFFD"),
    ];
    for (body, told) in cases {
        let run = card(&body).run("check --strict").exits(1);
        run.says(&["warning", "cannot be drawn", told]);
    }
    let run = card(&format!(
        "<style>rect:not(.a){{fill:red}}</style>{}",
        square("")
    ))
    .run("check");
    run.ok().says(&["note", "rect:not(.a)"]);
}

#[test]
fn what_changes_nothing_is_not_told() {
    let body = "<style>/* a@b { */ @keyframes k { 50% { opacity: 0 } } .a, g > rect { fill: red }\
        </style><g display='none' fill='var(--ink)'/>\
        <rect xmlns:e='urn:editor' e:opacity='high' width='9' height='9' mask='none'/>";
    crate::fonts::assert_quiet(card(body).run("check"));
}

#[test]
fn a_fill_with_no_area_leaves_no_hairline() {
    let body = "<path d='M0 30h50h50'/><path d='M0 0l100 100'/>";
    for picture in both(&card(body)) {
        assert_eq!(bounds_where(&picture, |[red, ..]| red < 250), None);
    }
}

#[test]
fn ink_saver_outlines_a_drawing_whose_gradient_is_white() {
    let pale = GRADIENT.replace("red", "white").replace("blue", "ivory");
    let folder = card(&format!(
        "{pale}<circle cx='50' cy='50' r='30' fill='url(#g)'/>"
    ));
    folder.edit("deck.toml", "[[cards]]", "ink_saver = true\n[[cards]]");
    assert!(bounds_where(&both(&folder)[0], |[red, ..]| red < 99).is_some());
}

#[test]
fn dashes_follow_the_stated_length_of_their_path() {
    let body = "<path d='M0 50h100' pathLength='2' stroke='red' stroke-width='9' \
        stroke-dasharray='1'/>";
    assert_shows(body, &[(45.0, 50.0, RED), (55.0, 50.0, WHITE)]);
}

#[test]
fn a_vast_filter_region_or_tile_is_cut_to_what_is_seen() {
    let regions = [
        "filterUnits='userSpaceOnUse' x='-5e4' y='-5e4' width='1e5' height='1e5'",
        "x='-900' y='-900' width='1800' height='1800'",
    ];
    for region in regions {
        let body = format!(
            "<filter id='f' {region}><feFlood flood-color='blue'/><feComposite in2='SourceGraphic' \
             operator='arithmetic' k2='1' k3='1'/></filter>\
             <circle cx='50' cy='50' r='20' fill='red' filter='url(#f)'/>"
        );
        assert_shows(&body, &[(50.0, 50.0, [255, 0, 255]), (5.0, 5.0, BLUE)]);
    }
    let tiled = "<pattern id='p' patternUnits='userSpaceOnUse' width='5e4' height='5e4'>\
        <rect width='50' height='50' fill='red'/></pattern>\
        <rect width='100' height='100' fill='url(#p)'/>";
    assert_shows(tiled, &[(25.0, 25.0, RED), (75.0, 25.0, WHITE)]);
}

#[test]
fn too_much_painting_is_refused_with_its_cause() {
    let kernel = format!(
        "<feConvolveMatrix order='80' kernelMatrix='{}'/>",
        "1 ".repeat(6400)
    );
    let noise = "<feTurbulence baseFrequency='.1' numOctaves='900'/>";
    let effects = [
        ("<feMorphology radius='20'/>".repeat(400), "filters"),
        (noise.repeat(20), "<feTurbulence>"),
        (kernel, "<feConvolveMatrix>"),
        ("<feGaussianBlur stdDeviation='2'/>".repeat(600), "blurs"),
    ];
    for (effect, cause) in effects {
        let folder = card(&format!(
            "<filter id='f'>{effect}</filter><rect width='99' height='99' filter='url(#f)'/>"
        ));
        for command in ["check", "export png"] {
            folder
                .run(command)
                .exits(1)
                .says(&["`a.svg`", "limit of work", cause]);
        }
    }
}

#[test]
fn what_is_only_slow_as_pixels_still_prints() {
    let folder = card("<path d='M0 50h100' stroke='red' stroke-dasharray='.00001'/>");
    folder.run("check --strict").ok();
    folder
        .run("export png")
        .exits(1)
        .says(&["limit of work", "dashes", "001-pic.png"]);
}

#[test]
fn copies_that_multiply_are_refused() {
    let line = format!("M0 0{}", "h1".repeat(200));
    let mut markers = String::new();
    let mut patterns = String::new();
    for level in 0..5 {
        let next = level + 1;
        markers += &format!(
            "<style>.m{level}{{marker:url(#m{next})}}</style>\
             <marker id='m{level}'><path class='m{level}' d='{line}'/></marker>"
        );
        let tiles = format!("<rect width='1' height='1' fill='url(#p{next})'/>").repeat(30);
        patterns += &format!("<pattern id='p{level}' width='1' height='1'>{tiles}</pattern>");
    }
    for body in [markers, patterns] {
        card(&body)
            .run("check")
            .exits(1)
            .says(&["too complex", "limit of work"]);
    }
}

#[test]
fn a_cycle_of_references_is_an_error() {
    let mut masks = String::new();
    for (id, next) in [("a", "b"), ("b", "c"), ("c", "a")] {
        masks +=
            &format!("<mask id='{id}'><rect width='9' height='9' mask='url(#{next})'/></mask>");
    }
    let inherited = "<g fill='url(#p)'><pattern id='p' width='1' height='1'>\
        <rect width='9' height='9'/></pattern><rect width='9' height='9'/></g>";
    for body in [masks.as_str(), inherited] {
        card(body)
            .run("check")
            .exits(1)
            .says(&["is used within itself"]);
    }
}

#[test]
fn an_enormous_arc_is_refused_before_it_is_divided_into_curves() {
    for body in [
        "<circle r='1e38'/>",
        "<path d='M9 9a31 1e300 0 1 1-5 0'/>",
        "<path d='M1e300 0A5 5 0 1 1 0 0'/>",
    ] {
        let run = card(body).run("check").exits(1);
        run.says(&["`a.svg`", "of enormous size"]);
    }
    // As design programs write a pill.
    card("<rect width='90' height='40' rx='3.4e38'/>")
        .run("check")
        .ok();
}

#[test]
fn a_shape_that_stops_the_painter_is_an_error_that_names_its_file() {
    let stripe = "<path d='M12 35l15-22 15 22' fill='none' stroke='red' stroke-width='4e9'/>";
    let spike = "<path d='M50 4l12 34h36L69 60l11 35-1e9-21-30 21 11-35L2 38h36z'/>";
    for body in [stripe, spike] {
        let folder = card(body);
        // Where the arithmetic fails depends on the scale.
        for dpi in [10, 11, 12, 50, 100] {
            let run = folder.run(&format!("export png --dpi {dpi}"));
            if run.code != Some(0) {
                run.exits(1).says(&["`a.svg`"]);
            }
        }
    }
}

#[test]
fn a_definition_or_a_property_that_nothing_uses_is_not_checked() {
    let body = "<defs><rect id='z' fill='var(--x)'/></defs><rect width='9' height='9'/>";
    card(body).run("check --strict").ok();
    let unread = "<rect width='9' height='9' style='color:var(--x);font-size:2rem'/>";
    card(unread).run("check --strict").ok();
    let used = card(&format!("{body}<use href='#z'/>"));
    used.run("check --strict").exits(1).says(&["var(--x)"]);
}

#[test]
fn only_the_cropped_part_of_a_painted_drawing_is_painted() {
    // Whole, it would be over the limit of 250 megapixels.
    let folder = card(
        "<rect width='50' height='100' fill='red'/>\
         <rect x='50' width='50' height='100' fill='blue'/><circle r='2' filter='blur(1px)'/>",
    );
    folder.edit(
        "deck.toml",
        "[[cards]]",
        "pictures.a.crop = '49% 49% 2% 2%'\n[[cards]]",
    );
    assert!((900..910).contains(&widest_bitmap(&folder)));
    let picture = folder.pdf(PDF).render(0, 5.0);
    assert_color(&picture, 0.45, 0.5, RED);
    assert_color(&picture, 0.55, 0.5, BLUE);
}

#[test]
fn a_filter_reaches_a_cropped_part_from_far_outside_it() {
    let moved = |from: i32, to: i32, width: i32| {
        format!(
            "<filter id='f' filterUnits='userSpaceOnUse' x='0' y='0' width='{width}' height='100'>\
             <feOffset dx='{}'/></filter>\
             <circle cx='{from}' cy='{to}' r='9' fill='blue' filter='url(#f)'/>",
            to - from
        )
    };
    let tiled = format!(
        "<pattern id='p' patternUnits='userSpaceOnUse' x='30' y='30' width='99' height='99'>{}\
         </pattern><rect width='100' height='100' fill='url(#p)'/>",
        moved(10, 50, 60)
    );
    for body in [moved(20, 80, 100), moved(200, 80, 220), tiled] {
        let folder = card(&body);
        let crop = "pictures.a.crop = '75% 75% 10% 10%'\n[[cards]]";
        folder.edit("deck.toml", "[[cards]]", crop);
        folder.run("export pdf --bleed 0").ok();
        assert_color(&folder.pdf(PDF).render(0, 5.0), 0.5, 0.5, BLUE);
    }
}

#[test]
fn thousands_of_translucent_shapes_are_painted() {
    let dots = |count| card(&"<circle r='9' opacity='.5' stroke='red'/>".repeat(count));
    assert_eq!(widest_bitmap(&dots(40)), 0);
    assert!(widest_bitmap(&dots(4_001)) > 0);
}

#[test]
fn text_on_a_wide_stroke_has_that_for_its_background() {
    let banner = "<path d='M48 50H52' stroke='navy' stroke-width='70' stroke-linecap='round'/>";
    for (ink, code) in [("white", 0), ("black", 1)] {
        let folder = Folder::with_deck(&format!(
            "name = 't'\ncards = [{{ name = 'Ink', size = '50.8x50.8', layout = 'l' }}]\n\
             layouts.l.items = [{{ picture = 'a.svg' }}, \
             {{ text = 'Words', color = '{ink}', x = '10mm', y = '21mm', height = '8mm' }}]"
        ));
        folder.write("a.svg", svg(banner));
        folder.run("check --strict").exits(code);
    }
}
