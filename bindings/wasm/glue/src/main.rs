//! Writes the JavaScript side of a WebAssembly module. As a package here, it always matches `wasm-bindgen`'s version.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: fivefold-glue MODULE.wasm FOLDER")
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("fivefold")
        .web(true)?
        .typescript(true)
        .generate(folder)
}
