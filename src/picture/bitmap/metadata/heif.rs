//! Writes a HEIF file again with only the items that make up its main picture. heifer's own writer
//! cannot keep a rotation or a mirroring.

use heifer::heifer_isobmff::boxes::Property;
use heifer::heifer_isobmff::{BoxIter, HeifFile, Item, ItemId};

use crate::picture::bitmap::DecodeResult;
use crate::picture::bitmap::heic::{damaged, read_header, without_tail};

/// The `auxC` types of a plane of transparency.
const ALPHA_TYPES: [&str; 2] = [
    "urn:mpeg:hevc:2015:auxid:1",
    "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha",
];

/// A file with no EXIF, XMP, thumbnail, depth map, other picture of a burst, or video.
pub fn main_picture(bytes: &[u8]) -> DecodeResult<Vec<u8>> {
    read_header(bytes)?;
    let bytes = without_tail(bytes);
    let file = HeifFile::parse(bytes).map_err(damaged)?;
    let items = needed_items(&file)?;
    let mut data = Vec::new();
    let mut lengths = Vec::new();
    for item in &items {
        let own = file.item_data(item.id).map_err(damaged)?;
        lengths.push(own.len());
        data.extend_from_slice(&own);
        // Items that share their data could otherwise make a small file a huge one.
        if data.len() > bytes.len() * 2 {
            return Err(damaged("its items overlap"));
        }
    }

    let brand = if &bytes[8..12] == b"heix" {
        b"heix"
    } else {
        b"heic"
    };
    let file_type = make_box(b"ftyp", &[brand, &[0; 4], b"mif1", brand]);
    let description = [
        full_box(b"hdlr", 0, &[&[0; 4], b"pict", &[0; 13]]),
        full_box(b"pitm", 0, &[&short(1)]),
        item_infos(&items),
        references(&file, &items),
        properties(bytes, &file, &items).ok_or_else(|| damaged("it has no properties"))?,
    ];
    let meta = |start| {
        full_box(
            b"meta",
            0,
            &[&description.concat(), &locations(&lengths, start)],
        )
    };
    // The length of `meta` does not depend on the offsets in it.
    let start = file_type.len() + meta(0).len() + 8;
    Ok([file_type, meta(start), make_box(b"mdat", &[&data])].concat())
}

/// The main picture first, then its tiles and its transparency. Each one's new id is its place here,
/// from 1.
fn needed_items<'a>(file: &'a HeifFile) -> DecodeResult<Vec<&'a Item>> {
    let is_alpha =
        |it: &Property| matches!(it, Property::AuxiliaryType(urn) if ALPHA_TYPES.contains(&&**urn));
    let mut items = vec![file.primary_item().map_err(damaged)?];
    let mut done = 0;
    while let Some(&item) = items.get(done) {
        let mut planes = file.referencing_items(item.id, b"auxl");
        planes.retain(|&id| {
            file.item_properties(id)
                .is_ok_and(|mut all| all.any(is_alpha))
        });
        for &id in file
            .referenced_items(item.id, b"dimg")
            .iter()
            .chain(&planes)
        {
            if new_id(&items, id).is_none() {
                items.push(file.item(id).map_err(damaged)?);
            }
        }
        done += 1;
    }
    Ok(items)
}

fn new_id(items: &[&Item], old: ItemId) -> Option<[u8; 2]> {
    Some(short(items.iter().position(|item| item.id == old)? + 1))
}

fn item_infos(items: &[&Item]) -> Vec<u8> {
    const VERSION_2: u32 = 2 << 24;
    let mut infos = Vec::new();
    for (id, item) in (1..).zip(items) {
        // No protection, and an empty name.
        let fields = [&short(id)[..], &[0; 2], &item.item_type.0, &[0]];
        infos.extend(full_box(
            b"infe",
            VERSION_2 | u32::from(item.hidden),
            &fields,
        ));
    }
    full_box(b"iinf", 0, &[&short(items.len()), &infos])
}

fn references(file: &HeifFile, items: &[&Item]) -> Vec<u8> {
    let mut kept = Vec::new();
    for reference in &file.references {
        let to = Vec::from_iter(reference.to.iter().filter_map(|&id| new_id(items, id)));
        if let Some(from) = new_id(items, reference.from).filter(|_| !to.is_empty()) {
            let fields = [&from[..], &short(to.len()), to.as_flattened()];
            kept.extend(make_box(&reference.ref_type.0, &fields));
        }
    }
    if kept.is_empty() {
        return kept;
    }
    full_box(b"iref", 0, &[&kept])
}

/// The items' properties byte for byte, but for optional ones that are not understood, such as a
/// description or the time of the shot.
fn properties(bytes: &[u8], file: &HeifFile, items: &[&Item]) -> Option<Vec<u8>> {
    const WIDE_INDICES: u32 = 1;
    const ESSENTIAL: usize = 0x8000;
    let meta = content_of(bytes, b"meta")?.get(4..)?;
    let container = content_of(content_of(meta, b"iprp")?, b"ipco")?;
    let stored = Vec::from_iter(BoxIter::new(container).flatten());
    let mut used = Vec::new();
    let mut associations = Vec::new();
    for (id, item) in (1..).zip(items) {
        let mut own = Vec::new();
        for association in item.properties.iter().filter(|it| it.index > 0) {
            let old = usize::from(association.index) - 1;
            if !association.essential && matches!(file.properties[old], Property::Unknown(..)) {
                continue;
            }
            if !used.contains(&old) {
                used.push(old);
            }
            let new = used.iter().position(|index| *index == old)? + 1;
            own.push(short(if association.essential {
                ESSENTIAL | new
            } else {
                new
            }));
        }
        associations.extend([&short(id)[..], &[own.len() as u8], own.as_flattened()].concat());
    }
    let mut boxes = Vec::new();
    for old in used {
        let property = stored.get(old)?;
        boxes.extend(make_box(&property.header.box_type.0, &[property.content]));
    }
    let associations = full_box(b"ipma", WIDE_INDICES, &[&long(items.len()), &associations]);
    Some(make_box(
        b"iprp",
        &[&make_box(b"ipco", &[&boxes]), &associations],
    ))
}

/// For items of these lengths that follow one another from `start`.
fn locations(lengths: &[usize], mut start: usize) -> Vec<u8> {
    // Offsets and lengths take four bytes, and there is no base offset.
    const FIELD_SIZES: [u8; 2] = [0x44, 0];
    let mut entries = Vec::new();
    for (id, &length) in (1..).zip(lengths) {
        // The data is in this file, in one extent.
        entries.extend([short(id), short(0), short(1)].as_flattened());
        entries.extend([long(start), long(length)].as_flattened());
        start += length;
    }
    full_box(b"iloc", 0, &[&FIELD_SIZES, &short(lengths.len()), &entries])
}

fn content_of<'a>(boxes: &'a [u8], kind: &[u8; 4]) -> Option<&'a [u8]> {
    let mut boxes = BoxIter::new(boxes).flatten();
    Some(boxes.find(|it| it.header.box_type.0 == *kind)?.content)
}

fn make_box(kind: &[u8; 4], fields: &[&[u8]]) -> Vec<u8> {
    let content = fields.concat();
    [&long(content.len() + 8)[..], kind, &content].concat()
}

fn full_box(kind: &[u8; 4], version_and_flags: u32, fields: &[&[u8]]) -> Vec<u8> {
    make_box(kind, &[&version_and_flags.to_be_bytes(), &fields.concat()])
}

fn short(number: usize) -> [u8; 2] {
    (number as u16).to_be_bytes()
}

fn long(number: usize) -> [u8; 4] {
    (number as u32).to_be_bytes()
}
