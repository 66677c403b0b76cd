//! Files in the HEIF container: HEIC, which is read if the feature is on, and AVIF, which is not.

#[cfg(feature = "heic")]
use super::{Header, code_points};
use crate::base::diag::{Result, error};
use crate::picture::bitmap::Format;
#[cfg(feature = "heic")]
use crate::picture::bitmap::{Decoded, HeicHeader, Model};

/// Whether the file opens as all of this family do. So do films.
pub fn is_in_family(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(b"ftyp")
}

/// HEIC, or an error that says what else the file is.
pub fn format_of(bytes: &[u8], name: &str) -> Result<Format> {
    if has_brand(bytes, &[b"avif", b"avis"]) {
        let fault = error!(
            UnsupportedFormat,
            "`{name}` is an AVIF picture, which cannot be read"
        );
        return Err(fault.hint("convert it to JPEG or PNG first"));
    }
    if !has_brand(bytes, &[b"heic", b"heix", b"mif1"]) {
        let fault = error!(
            UnsupportedFormat,
            "`{name}` is a film or a camera's raw file, and not a picture"
        );
        return Err(fault.hint("export a still from it as JPEG"));
    }
    heic(name)
}

#[cfg(feature = "heic")]
fn heic(_name: &str) -> Result<Format> {
    Ok(Format::Heic)
}

#[cfg(not(feature = "heic"))]
fn heic(name: &str) -> Result<Format> {
    let fault = error!(
        UnsupportedFormat,
        "`{name}` is a HEIC picture, and this cutdeck was built without HEIC"
    );
    Err(fault.hint("convert it to JPEG first, or install cutdeck with its default features"))
}

/// The first box of the file lists the standards that it keeps to.
fn has_brand(bytes: &[u8], wanted: &[&[u8; 4]]) -> bool {
    let (words, _) = bytes.as_chunks::<4>();
    let length = words.first().map_or(0, |word| u32::from_be_bytes(*word));
    let mut brands = words.iter().take(length as usize / 4);
    brands.any(|brand| wanted.contains(&brand))
}

/// EXIF is not read: it repeats the turn that the container gives, and that decoding makes.
#[cfg(feature = "heic")]
pub fn read_header(bytes: &[u8]) -> Decoded<Header> {
    let header = HeicHeader::read(bytes)?;
    Ok(Header {
        width: header.width,
        height: header.height,
        model: Model::Rgb,
        jpeg_coding: None,
        orientation: None,
        icc_profile: header.icc_profile,
        stated_colors: header.code_points.map(code_points::of_photo),
    })
}
