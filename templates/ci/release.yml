# Builds, signs and publishes the provider when a tag such as v1.2.0 is pushed.
# It needs the secrets GPG_PRIVATE_KEY, in ASCII armour, and GPG_PASSPHRASE.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The git URL to install armsmith from, and the tag or commit that generated this project.
  ARMSMITH_GIT: ""
  ARMSMITH_REV: ""
  # The `output` of the rust target in armsmith.toml.
  WORKSPACE: "generated"

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux_amd64, runner: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { platform: linux_arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin_amd64, runner: macos-latest, target: x86_64-apple-darwin }
          - { platform: darwin_arm64, runner: macos-latest, target: aarch64-apple-darwin }
          - { platform: windows_amd64, runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      RUST_TARGET: ${{ matrix.target }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
    steps:
      - if: runner.os == 'Windows'
        name: Allow long paths, and link the C runtime statically
        run: |
          git config --global core.longpaths true
          echo 'RUSTFLAGS=-C target-feature=+crt-static' >> "$GITHUB_ENV"
      - if: runner.os == 'Linux'
        name: Install musl, which links statically
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "CC_${RUST_TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - uses: actions/checkout@v4
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$RUST_TARGET" --no-self-update
          cargo +stable build --release --manifest-path "$WORKSPACE/Cargo.toml" --target "$RUST_TARGET" --target-dir target
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            target/${{ matrix.target }}/release/terraform-provider-*
            !target/${{ matrix.target }}/release/*.d
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Install armsmith
        run: cargo install armsmith --locked --git "${ARMSMITH_GIT:?set it in .github/workflows/release.yml}" --rev "${ARMSMITH_REV:?set it in .github/workflows/release.yml}"
      - uses: actions/download-artifact@v4
        with:
          path: built
      - name: Package, sign and publish
        env:
          GH_TOKEN: ${{ github.token }}
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
        run: |
          binaries=()
          for file in built/*/*; do binaries+=(--binary "$(basename "$(dirname "$file")")=$file"); done
          armsmith package "${binaries[@]}" --output dist

          sums=(dist/*_"${GITHUB_REF_NAME#v}"_SHA256SUMS)
          if [ ! -f "${sums[0]}" ]; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in armsmith.toml."
            exit 1
          fi
          gpg --batch --import <<< "${GPG_PRIVATE_KEY:?add it to the secrets of the repository}"
          gpg --batch --pinentry-mode loopback --passphrase-fd 0 --detach-sign "${sums[0]}" <<< "$GPG_PASSPHRASE"
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/terraform-provider-*
