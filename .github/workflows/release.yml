# Builds the binary, the C library, the Godot addon, the Unity package and the Python wheel. A tag
# also drafts a release with them. This workflow has been linted, and has never been run.
name: release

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
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A build needs a glibc as new as the one that it was made with. This container's is the
          # oldest that the actions' own Node.js runs on.
          - runner: ubuntu-24.04
            system: linux-x86_64
            container: quay.io/pypa/manylinux_2_28_x86_64
            glibc: "2.28"
          - { runner: windows-2022, system: windows-x86_64 }
          - { runner: macos-15, system: macos-arm64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      PACKAGE: hindbrain-${{ matrix.system }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - name: Install rustup
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --profile dist --locked -p hindbrain -p hindbrain-c -p hindbrain-godot --features hindbrain-godot/extension
      - name: Check which glibc it needs
        if: matrix.glibc
        env:
          GLIBC: GLIBC_${{ matrix.glibc }}
        run: |
          needed=$(objdump -T target/dist/{hindbrain,libhindbrain_{c,godot}.so} | grep -oE 'GLIBC_[0-9.]+' | sort -V | tail -n 1)
          echo "It needs $needed"
          printf '%s\n' "$needed" "$GLIBC" | sort -V --check
      - name: Gather
        run: |
          mkdir -p "$PACKAGE"/{bin,c/lib}
          cp LICENSE-* "$PACKAGE"
          cp -R sdk/c/{include,examples,hindbrain-config.cmake} "$PACKAGE/c"
          cp -R sdk/csharp/Hindbrain "$PACKAGE/csharp"
          case $RUNNER_OS in
            Windows) binary=hindbrain.exe libraries=(target/dist/hindbrain_c.{dll,dll.lib,lib}) ;;
            macOS) binary=hindbrain libraries=(target/dist/libhindbrain_c.{dylib,a}) ;;
            *) binary=hindbrain libraries=(target/dist/libhindbrain_c.{so,a}) ;;
          esac
          cp "target/dist/$binary" "$PACKAGE/bin"
          cp "${libraries[@]}" "$PACKAGE/c/lib"
          tar -czf "$PACKAGE.tar.gz" "$PACKAGE"
          mkdir engines
          cp "target/dist/$binary" "${libraries[0]}" "${libraries[0]/_c./_godot.}" engines
      - name: Play with what was gathered
        run: |
          "$PACKAGE/bin/hindbrain" demo
          cmake -S "$PACKAGE/c/examples" -B example "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=$PWD/example" -DCMAKE_BUILD_TYPE=Release
          cmake --build example --config Release
          example/duel
          example/duel_static
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ env.PACKAGE }}
          path: ${{ env.PACKAGE }}.tar.gz
          if-no-files-found: error
      - uses: actions/upload-artifact@v5
        with:
          name: engines-${{ matrix.system }}
          path: engines
          if-no-files-found: error

  # Each holds every system's library. Of macOS, only Apple silicon's.
  engines:
    needs: native
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          pattern: engines-*
      - run: |
          from=(engines-{linux-x86_64,windows-x86_64,macos-arm64})
          addon=sdk/godot/addons/hindbrain
          mkdir "$addon/bin"
          cp LICENSE-* "$addon"
          find "${from[@]}" -name '*hindbrain_godot.*' -exec cp {} "$addon/bin" ';'
          install engines-linux-x86_64/hindbrain engines-windows-x86_64/hindbrain.exe "$addon/bin"
          install engines-macos-arm64/hindbrain "$addon/bin/hindbrain-macos"
          tar -czf hindbrain-godot.tar.gz -C sdk/godot addons
          mapfile -t libraries < <(find "${from[@]}" -name '*hindbrain_c.*')
          sdk/csharp/unity-package package "${libraries[@]}"
          tar -czf hindbrain-unity.tar.gz package
      - uses: actions/upload-artifact@v5
        with:
          name: hindbrain-engines
          path: hindbrain-*.tar.gz
          if-no-files-found: error

  wheel:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          # The oldest that the package allows.
          python-version: "3.10"
      - run: pip wheel --no-deps --wheel-dir dist ./sdk/python
      - run: pip install dist/*.whl && python -c "import hindbrain"
      - uses: actions/upload-artifact@v5
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [native, engines, wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          pattern: "{hindbrain-*,wheel}"
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.whl >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
