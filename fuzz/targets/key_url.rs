//! A key URL that parses is written as one that parses to the same key.

#![no_main]

#[path = "../../runtime/src/key_url.rs"]
mod key_url;

use key_url::KeyUrl;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(key) = KeyUrl::parse(text) {
        assert_eq!(KeyUrl::parse(&key.to_string()), Ok(key));
    }
});
