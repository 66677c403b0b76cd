//! The part of the world that this computer is set up for, which decides the paper.

/// The country's two letters. `None` if nothing names one.
pub fn local() -> Option<String> {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    region(variable, system_region())
}

/// The system's region comes before `LANG`, which a terminal may set from the display language.
fn region(variable: impl Fn(&str) -> Option<String>, system: Option<String>) -> Option<String> {
    if let Some(locale) = variable("LC_ALL").or_else(|| variable("LC_PAPER")) {
        return region_of_locale(&locale);
    }
    // Windows gives three digits for a region that is no country, such as the world.
    let country = system.filter(|code| code.len() == 2);
    country.or_else(|| region_of_locale(&variable("LANG")?))
}

/// `US` for `en_US.UTF-8`.
fn region_of_locale(locale: &str) -> Option<String> {
    let name = locale.split(['.', '@']).next()?;
    let mut parts = name.split(['_', '-']).skip(1);
    parts.find(|part| part.len() == 2).map(str::to_uppercase)
}

/// "Country or region" in the settings.
#[cfg(windows)]
fn system_region() -> Option<String> {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetUserDefaultGeoName(name: *mut u16, capacity: i32) -> i32;
    }
    let mut name = [0; 16];
    // SAFETY: it writes no more than the capacity that it is given.
    let length = unsafe { GetUserDefaultGeoName(name.as_mut_ptr(), name.len() as i32) };
    // The length counts a final zero, and is 0 on failure.
    String::from_utf16(name.get(..usize::try_from(length - 1).ok()?)?).ok()
}

/// "Region" in the settings.
#[cfg(target_os = "macos")]
fn system_region() -> Option<String> {
    use std::ffi::{CStr, c_void};
    type Object = *const c_void;
    const UTF_8: u32 = 0x0800_0100;
    #[link(name = "CoreFoundation", kind = "framework")]
    unsafe extern "C" {
        static kCFLocaleCountryCode: Object;
        fn CFLocaleCopyCurrent() -> Object;
        fn CFLocaleGetValue(locale: Object, key: Object) -> Object;
        fn CFStringGetCString(text: Object, to: *mut u8, capacity: isize, encoding: u32) -> u8;
        fn CFRelease(object: Object);
    }
    let mut name = [0; 16];
    // SAFETY: the locale is ours to release, and keeps the code alive until then. No more is
    // written than the capacity that is given.
    unsafe {
        let locale = CFLocaleCopyCurrent();
        let code = CFLocaleGetValue(locale, kCFLocaleCountryCode);
        if !code.is_null() {
            CFStringGetCString(code, name.as_mut_ptr(), name.len() as isize, UTF_8);
        }
        CFRelease(locale);
    }
    let name = CStr::from_bytes_until_nul(&name).ok()?;
    Some(name.to_string_lossy().into_owned())
}

/// Other systems have only the variables.
#[cfg(not(any(windows, target_os = "macos")))]
fn system_region() -> Option<String> {
    None
}

#[cfg(test)]
mod tests {
    use super::region;

    fn found(variables: &[(&str, &str)], system: Option<&str>) -> Option<String> {
        let variable = |wanted: &str| {
            let (_, value) = variables.iter().find(|(name, _)| *name == wanted)?;
            Some(value.to_string())
        };
        region(variable, system.map(str::to_owned))
    }

    #[test]
    fn the_systems_region_outranks_the_language_but_not_a_choice_of_paper() {
        let english = ("LANG", "en_US.UTF-8");
        assert_eq!(found(&[english], Some("DE")).unwrap(), "DE");
        assert_eq!(found(&[], Some("CA")).unwrap(), "CA");
        assert_eq!(found(&[english], Some("001")).unwrap(), "US");
        let paper = ("LC_PAPER", "zh-Hant-tw@x");
        assert_eq!(found(&[english, paper], Some("DE")).unwrap(), "TW");
        assert_eq!(found(&[english, ("LC_ALL", "C.UTF-8")], None), None);
    }
}
