//! Floats to text and back, as version 2.36 of the GNU C library does it, on every system. Others differ in `%a`, in subnormal numbers,
//! in long hexadecimal ones and in how they spell what is not finite, and a script would see that.

use std::ffi::{CStr, c_char, c_int};

const FRACTION_BITS: u32 = 52;
const FRACTION_DIGITS: usize = 13;
const LEAST_EXPONENT: i64 = -1022;

/// One conversion of `printf`, such as `%-8.3f`.
struct Format<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

impl<'a> Format<'a> {
    fn read(text: &'a str) -> Self {
        let letter = text.chars().next_back().unwrap_or('g');
        let inner = text.trim_start_matches('%').trim_end_matches(letter);
        let (flags, sizes) = inner.split_at(inner.find(|sign| !"-+ #0".contains(sign)).unwrap_or(inner.len()));
        let (width, precision) = sizes.split_once('.').map_or((sizes, None), |(width, digits)| (width, Some(digits)));
        let precision = precision.map(|digits| digits.parse().unwrap_or(0));
        Self { flags, width: width.parse().unwrap_or(0), precision, letter }
    }
}

/// `conversion` is of a float, with one of the letters `aAeEfgG`.
pub fn write(conversion: &str, number: f64) -> String {
    let Format { flags, width, precision, letter } = Format::read(conversion);
    let (size, keeps_all) = (number.abs(), flags.contains('#'));
    let (prefix, mut digits, exponent) = match letter.to_ascii_lowercase() {
        _ if !number.is_finite() => ("", if number.is_nan() { "nan" } else { "inf" }.into(), String::new()),
        'a' => {
            let (digits, exponent) = hexadecimal(size, precision);
            ("0x", digits, format!("p{exponent:+}"))
        }
        'e' => {
            let (digits, exponent) = scientific(size, precision.unwrap_or(6));
            ("", digits, format!("e{exponent:+03}"))
        }
        'f' => ("", format!("{size:.*}", precision.unwrap_or(6)), String::new()),
        _ => {
            let (digits, exponent) = general(size, precision.unwrap_or(6).max(1), keeps_all);
            ("", digits, exponent.map(|exponent| format!("e{exponent:+03}")).unwrap_or_default())
        }
    };
    if keeps_all && number.is_finite() && !digits.contains('.') {
        digits.push('.');
    }
    let sign = if number.is_sign_negative() { Some("-") } else { ["+", " "].into_iter().find(|it| flags.contains(it)) };
    let (mut parts, sign) = (["", "", prefix, "", &digits, &exponent, ""], sign.unwrap_or_default());
    parts[1] = sign;
    let (place, filler) = match flags {
        _ if flags.contains('-') => (6, " "),
        _ if flags.contains('0') && number.is_finite() => (3, "0"),
        _ => (0, " "),
    };
    let padding = filler.repeat(width.saturating_sub(parts.iter().map(|part| part.len()).sum()));
    parts[place] = &padding;
    if letter.is_ascii_uppercase() { parts.concat().to_uppercase() } else { parts.concat() }
}

fn scientific(size: f64, decimals: usize) -> (String, i32) {
    let mut text = format!("{size:.decimals$e}");
    let exponent = text.split_off(text.find('e').unwrap_or(0));
    (text, exponent[1..].parse().unwrap_or(0))
}

fn general(size: f64, figures: usize, keeps_zeros: bool) -> (String, Option<i32>) {
    let (mut digits, exponent) = scientific(size, figures - 1);
    let is_fixed = (-4..figures as i32).contains(&exponent);
    if is_fixed {
        digits = format!("{size:.*}", (figures as i32 - 1 - exponent) as usize);
    }
    // The library loses the zeros of a number that only its rounding has made too long to write out.
    let has_outgrown = exponent == figures as i32 && scientific(size, 99).1 < exponent;
    if (!keeps_zeros || has_outgrown) && digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
    (digits, (!is_fixed).then_some(exponent))
}

/// A subnormal number begins with 0, and one that is rounded up may begin with 2.
fn hexadecimal(size: f64, precision: Option<usize>) -> (String, i64) {
    let (stored, fraction) = ((size.to_bits() >> FRACTION_BITS) as i64, size.to_bits() % (1 << FRACTION_BITS));
    let exponent = if size == 0.0 { 0 } else { (stored - 1023).max(LEAST_EXPONENT) };
    let needed = FRACTION_DIGITS.saturating_sub(fraction.trailing_zeros() as usize / 4);
    let shown = precision.unwrap_or(needed);
    let kept = shown.min(FRACTION_DIGITS);
    let bits = rounded(u64::from(stored > 0) << FRACTION_BITS | fraction, 4 * (FRACTION_DIGITS - kept) as u32);
    let mut digits = format!("{bits:0length$x}{}", "0".repeat(shown - kept), length = kept + 1);
    if shown > 0 {
        digits.insert(1, '.');
    }
    (digits, exponent)
}

/// Shifted right, to the nearest, and at a tie to the even.
fn rounded(bits: u64, shift: u32) -> u64 {
    let unit = 1u128 << shift.min(65);
    let (whole, rest) = (u128::from(bits) / unit, u128::from(bits) % unit);
    (whole + u128::from(2 * rest + whole % 2 > unit)) as u64
}

/// The finite numeral at the start of a text, and how many bytes it takes.
pub fn read(text: &[u8]) -> Option<(f64, usize)> {
    let run = |from: usize, is_part: fn(&u8) -> bool| from + text[from..].iter().take_while(|it| is_part(it)).count();
    let after = |at: usize, signs: &[u8]| at + usize::from(text.get(at).is_some_and(|byte| signs.contains(byte)));
    let start = run(0, |byte| matches!(byte, b' ' | b'\t'..=b'\r'));
    let unsigned = after(start, b"+-");
    let is_hexadecimal = matches!(text[unsigned..], [b'0', b'x' | b'X', ..]);
    let (first, is_digit, marks): (_, fn(&u8) -> bool, _) = if is_hexadecimal {
        (unsigned + 2, u8::is_ascii_hexdigit, b"pP")
    } else {
        (unsigned, u8::is_ascii_digit, b"eE")
    };
    let point = run(first, is_digit);
    let last = run(after(point, b"."), is_digit);
    let (whole, fraction) = (&text[first..point], &text[after(point, b".")..last]);
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let power = after(after(last, marks), b"+-");
    let has_power = after(last, marks) > last && run(power, u8::is_ascii_digit) > power;
    let end = if has_power { run(power, u8::is_ascii_digit) } else { last };
    if !is_hexadecimal {
        return Some((str::from_utf8(&text[start..end]).ok()?.parse().ok()?, end));
    }
    let digits = if has_power { &text[power..end] } else { &[] };
    let exponent = digits.iter().fold(0, |sum: i64, digit| (10 * sum + i64::from(digit - b'0')).min(1 << 40));
    let size =
        from_hexadecimal(whole, fraction, if has_power && text[power - 1] == b'-' { -exponent } else { exponent });
    Some((if text[start] == b'-' { -size } else { size }, end))
}

fn from_hexadecimal(whole: &[u8], fraction: &[u8], mut exponent: i64) -> f64 {
    let mut bits = 0u64;
    exponent -= 4 * fraction.len() as i64;
    for digit in whole.iter().chain(fraction).filter_map(|&digit| char::from(digit).to_digit(16)) {
        if bits >> 60 == 0 {
            bits = bits << 4 | u64::from(digit);
        } else {
            // All that still matters is whether the rest is zero.
            bits |= u64::from(digit > 0);
            exponent += 4;
        }
    }
    if bits == 0 {
        return 0.0;
    }
    let highest = exponent + i64::from(bits.ilog2());
    let scale = highest.clamp(LEAST_EXPONENT, 1024);
    let shift = 63 - i64::from(FRACTION_BITS) + (scale - highest).clamp(0, 64);
    bits <<= bits.leading_zeros();
    if highest < scale {
        // In rounding a subnormal number, the library overlooks the first bit that a normal one has no room for.
        bits &= !(1 << (62 - FRACTION_BITS));
    }
    // The leading bit, and any carry, add to the exponent.
    let stored = (((scale - LEAST_EXPONENT) as u64) << FRACTION_BITS) + rounded(bits, shift as u32);
    f64::from_bits(stored.min(f64::INFINITY.to_bits()))
}

// SAFETY: nothing else in the program has a symbol that starts with `rd_`.
#[unsafe(no_mangle)]
unsafe extern "C" fn rd_write_float(out: *mut u8, room: usize, conversion: *const c_char, number: f64) -> c_int {
    // SAFETY: as for `snprintf`, the conversion is a C string and `out` has that much room, which is not none.
    unsafe {
        let text = write(&CStr::from_ptr(conversion).to_string_lossy(), number);
        let length = text.len().min(room - 1);
        out.copy_from_nonoverlapping(text.as_ptr(), length);
        out.add(length).write(0);
        length as c_int
    }
}

// SAFETY: as above.
#[unsafe(no_mangle)]
unsafe extern "C" fn rd_read_float(text: *const c_char, end: *mut *const c_char) -> f64 {
    // SAFETY: as for `strtod`, the text is a C string and `end` can be written.
    unsafe {
        let (number, length) = read(CStr::from_ptr(text).to_bytes()).unwrap_or((0.0, 0));
        end.write(text.add(length));
        number
    }
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod tests {
    use std::ffi::CString;

    use super::*;
    use crate::sim::Random;

    unsafe extern "C" {
        fn gnu_get_libc_version() -> *const c_char;
        fn snprintf(out: *mut u8, room: usize, format: *const c_char, ...) -> c_int;
        fn strtod(text: *const c_char, end: &mut *const c_char) -> f64;
    }

    fn rounds() -> usize {
        std::env::var("REDOUBT_FUZZ_ROUNDS").map_or(100_000, |rounds| rounds.parse().unwrap())
    }

    /// Other versions of the library may lack its two slips, which a golden record holds.
    fn has_same_slips() -> bool {
        // SAFETY: it gives a C string.
        unsafe { CStr::from_ptr(gnu_get_libc_version()) == c"2.36" }
    }

    fn any_float(random: &mut Random) -> f64 {
        let bits = (0..4).fold(0, |bits, _| bits << 16 | random.below(1 << 16) as u64);
        let size = match random.below(7) {
            0 => f64::from_bits(bits),
            1 => f64::from_bits(bits >> (12 + random.below(52))),
            2 => random.below(100_000) as f64 / 64.0,
            3 => libm::exp10(random.below(24) as f64 - 8.0) * (1.0 - libm::exp10(-(random.below(18) as f64)) / 2.0),
            4 => f64::from_bits((bits >> 40 << 40) | 1 << 62),
            5 => [0.0, 1.0, f64::INFINITY, f64::NAN, f64::MAX, f64::MIN_POSITIVE][random.below(6)],
            _ => random.below(1_000_000) as f64 / 1_000.0,
        };
        if random.below(2) == 0 { size } else { -size }
    }

    #[test]
    fn floats_are_written_as_the_c_library_writes_them() {
        let mut random = Random::new(1, "floats");
        for _ in 0..rounds() {
            let flags: String = "-+ #0".chars().filter(|_| random.below(4) == 0).collect();
            let width = ["", "", "1", "12", "40"][random.below(5)];
            let precision =
                ["".into(), ".".into(), format!(".{}", random.below(16)), format!(".{}", random.below(100))];
            let conversion =
                format!("%{flags}{width}{}{}", precision[random.below(4)], b"aAeEfgG"[random.below(7)] as char);
            let (number, mut out) = (any_float(&mut random), [0; 500]);
            if conversion.contains('#') && write(&conversion, number).to_lowercase().contains(".e") && !has_same_slips()
            {
                continue;
            }
            let format = CString::new(conversion.clone()).unwrap();
            // SAFETY: the format takes one double, and the room is as stated.
            let length = unsafe { snprintf(out.as_mut_ptr(), out.len(), format.as_ptr(), number) } as usize;
            assert_eq!(
                write(&conversion, number),
                str::from_utf8(&out[..length]).unwrap(),
                "{conversion} of {number:e}"
            );
        }
    }

    #[test]
    fn numerals_are_read_as_the_c_library_reads_them() {
        let mut random = Random::new(1, "numerals");
        for _ in 0..rounds() {
            let mut some = |letters: &str, most: usize| -> String {
                (0..random.below(most + 1)).map(|_| letters.as_bytes()[random.below(letters.len())] as char).collect()
            };
            let hexadecimal = format!("0x{}{}{}p", some("0018f7", 18), some(".", 1), some("00008fA", 18));
            let decimal = format!("{}{}{}e", some("0123456789", 20), some(".", 1), some("0559", 30));
            let (start, noise) = (some(" \t+-", 1), some("0019xX.eEpP+- f", 7));
            let text = match random.below(4) {
                0 => format!("{start}{hexadecimal}{}", random.below(2_400) as i32 - 1_200),
                1 => format!("{start}{hexadecimal}-{}", 1_000 + random.below(120)),
                2 => format!("{start}{decimal}{}", random.below(700) as i32 - 350),
                _ => noise,
            };
            let (c_text, mut end) = (CString::new(text.clone()).unwrap(), std::ptr::null());
            // SAFETY: it is a C string.
            let number = unsafe { strtod(c_text.as_ptr(), &mut end) };
            if number.abs() <= f64::MIN_POSITIVE && !has_same_slips() {
                continue;
            }
            // Lua takes a numeral only whole.
            let whole =
                |(number, length): (f64, usize)| (length == text.len() && length > 0).then_some(number.to_bits());
            let expected = whole((number, end.addr() - c_text.as_ptr().addr()));
            assert_eq!(read(text.as_bytes()).and_then(whole), expected, "{text:?}");
        }
    }
}
