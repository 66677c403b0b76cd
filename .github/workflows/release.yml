# On a tag such as v1.2.3, builds and tries the installers, and attaches them to a release.
# Started by hand, it does all but make the release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  prepare:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    outputs:
      version: ${{ steps.version.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - name: See that the tag is the crate's version
        id: version
        run: |
          version=$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[0].version')
          [ "$GITHUB_REF_TYPE" != tag ] || [ "$GITHUB_REF_NAME" = "v$version" ]
          echo "version=$version" >>"$GITHUB_OUTPUT"
      - run: .ci/notices/refresh.py --check
      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: output/ready/cutdeck.html
          if-no-files-found: error

  build:
    needs: prepare
    strategy:
      matrix:
        include:
          - os: ubuntu-24.04
            target: x86_64-unknown-linux-gnu
          - os: windows-2025
            target: x86_64-pc-windows-msvc
            suffix: .exe
            # Otherwise the user must install the Visual C++ runtime.
            rustflags: -C target-feature=+crt-static
          - os: macos-26
            target: aarch64-apple-darwin
          - os: macos-26
            target: x86_64-apple-darwin
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      VERSION: ${{ needs.prepare.outputs.version }}
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/cutdeck${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update --target "$TARGET"
      - if: runner.os != 'Linux'
        run: cargo +stable build --release --locked --target "$TARGET"

      # A program needs a C library as new as the one it was linked with. This one's is glibc 2.28.
      - if: runner.os == 'Linux'
        name: Build on an old distribution
        run: |
          docker run --rm -e TARGET -v "$(rustc +stable --print sysroot):/rust:ro" -v "$PWD:/src" -w /src almalinux:8 \
            sh -ec 'dnf install -qy gcc; PATH=/rust/bin:$PATH cargo build --release --locked --target "$TARGET"'

      - run: .github/release/pack archive "$VERSION" "$TARGET" "$PROGRAM"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  # Each installer is made from the archives, so trying it tries their programs too.
  pack:
    needs: [prepare, build]
    strategy:
      matrix:
        include:
          - { kind: deb, os: ubuntu-24.04, archives: "*-linux-gnu" }
          - { kind: msi, os: ubuntu-24.04, archives: "*-windows-msvc" }
          - { kind: pkg, os: macos-26, archives: "*-apple-darwin" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    env:
      VERSION: ${{ needs.prepare.outputs.version }}
      KIND: ${{ matrix.kind }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: ${{ matrix.archives }}
          merge-multiple: true
          path: archives
      - if: matrix.kind == 'msi'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq wixl msitools
          unzip archives/*.zip -d archives
      - if: matrix.kind != 'msi'
        run: for archive in archives/*.tar.gz; do tar -xzf "$archive" -C archives; done
      - run: .github/release/pack "$KIND" "$VERSION" archives/*/cutdeck*
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.kind }}
          path: dist/*
          if-no-files-found: error

  try:
    needs: [prepare, pack]
    strategy:
      fail-fast: false
      matrix:
        include:
          - { kind: deb, os: ubuntu-24.04 }
          - { kind: msi, os: windows-2025 }
          - { kind: pkg, os: macos-26 }
          - { kind: pkg, os: macos-26-intel }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    env:
      VERSION: ${{ needs.prepare.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: ${{ matrix.kind }}
          path: dist

      - if: matrix.kind == 'deb'
        name: Try the .deb, here and on Debian 10
        run: |
          sudo apt-get install -y --no-install-recommends ./dist/*.deb
          .github/release/smoke-test "$VERSION" /usr/share/doc/cutdeck
          docker run --rm -v "$PWD/dist:/dist:ro" -w /tmp debian:10 sh -ec 'dpkg -i /dist/*.deb; cutdeck build'

      - if: matrix.kind == 'pkg'
        name: Try the .pkg
        run: |
          sudo installer -pkg dist/*.pkg -target /
          test -x /Applications/cutdeck/cutdeck.command
          eval "$(/usr/libexec/path_helper -s)"
          .github/release/smoke-test "$VERSION" /Applications/cutdeck

      - if: matrix.kind == 'msi'
        name: Try the .msi, and remove it
        shell: pwsh
        run: |
          function Invoke-Installer($verb) {
            $run = Start-Process msiexec -Wait -PassThru -ArgumentList $verb, (Get-Item dist/*.msi).FullName, /qn, /l*, msi.log
            if ($run.ExitCode) { Get-Content msi.log; throw "msiexec $verb gave $($run.ExitCode)" }
          }
          function Get-UserPath { [Environment]::GetEnvironmentVariable('Path', 'User') }
          $folder = "$env:LOCALAPPDATA\Programs\cutdeck"
          $entry = "$env:APPDATA\Microsoft\Windows\Start Menu\Programs\cutdeck.lnk"
          $before = Get-UserPath

          Invoke-Installer /i
          $link = (New-Object -ComObject WScript.Shell).CreateShortcut($entry)
          if ("$($link.TargetPath) $($link.Arguments)" -ne "$folder\cutdeck.exe preview") { throw 'The menu entry is wrong' }
          $env:Path += ";$(Get-UserPath)"
          & "$env:ProgramFiles\Git\bin\bash.exe" .github/release/smoke-test $env:VERSION $folder
          if ($LASTEXITCODE) { throw 'The smoke test failed' }

          Invoke-Installer /x
          if ((Test-Path "$folder\cutdeck.exe") -or (Test-Path $entry)) { throw 'Files were left' }
          if ("$(Get-UserPath)".TrimEnd(';') -ne "$before".TrimEnd(';')) { throw 'PATH is not as it was' }

  # The only job that may write runs none of the project's code, nor its dependencies'.
  publish:
    if: github.event_name == 'push'
    needs: try
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum cutdeck* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes cutdeck* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
