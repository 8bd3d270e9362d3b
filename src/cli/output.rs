//! Where a command that renders games puts them: stdout, or one file.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::batch::{Answer, Format};
use super::input::{Input, Inputs};
use crate::files;
use crate::report::json::Rendering;

#[derive(clap::Args)]
pub struct Output {
    /// Write to this file, not to stdout
    #[arg(long = "output", short = 'o', value_name = "FILE", conflicts_with = "json")]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Output {
    /// Renders every input. A file takes only one.
    pub fn write_all(
        &self,
        inputs: &Inputs,
        out: &mut impl Write,
        render: impl Fn(Input) -> Result<Answer<Rendering>>,
    ) -> Result<()> {
        inputs.protect_from(self.path.as_ref())?;
        self.format.answer_all(inputs, self.path.as_ref().map(|_| "--output"), out, |_, input| {
            let mut answer = render(input)?;
            if let Some(path) = &self.path {
                files::write(path, std::mem::take(&mut answer.text).as_bytes())?;
            }
            Ok(answer)
        })
    }
}
