name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    env:
      # Each new clippy brings new warnings; raise this by hand.
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: .ci/run
      # As a user of the library builds it; the static site downloads its networks.
      - run: cargo check -p fivefold --no-default-features --target wasm32-unknown-unknown

  rust-version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sed -n 's/^rust-version = "\(.*\)"/RUSTUP_TOOLCHAIN=\1/p' Cargo.toml >> "$GITHUB_ENV"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked

  wheels:
    if: startsWith(github.ref, 'refs/tags/v')
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out wheels
          manylinux: auto
      # All but the comparisons with the program, which is not built here.
      - run: |
          pip install wheels/*.whl pettingzoo pytest
          pytest -k "not command"
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.os }}
          path: wheels

  npm:
    if: startsWith(github.ref, 'refs/tags/v')
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-unknown-unknown
      - run: npm pack
        working-directory: bindings/js
      - uses: actions/upload-artifact@v4
        with:
          name: package-npm
          path: bindings/js/*.tgz

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, rust-version, others, wheels, npm]
    runs-on: ubuntu-24.04
    # An older system, so that the Linux programs need no recent glibc.
    container: rust:1-bookworm
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y gcc-aarch64-linux-gnu gcc-mingw-w64-x86-64 gh zip
      - run: rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
      - run: scripts/package
      - run: scripts/archive aarch64-unknown-linux-gnu
      - uses: actions/download-artifact@v4
        with:
          pattern: package-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  release-macos:
    needs: release
    runs-on: macos-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: scripts/archive aarch64-apple-darwin
      - run: gh release upload "$GITHUB_REF_NAME" dist/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
