name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archives:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    timeout-minutes: 180
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - name: Install what the next steps need
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates curl g++ git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - name: Install micromamba and nvcc
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: ci
          create-args: --channel conda-forge cuda-nvcc-impl=13.0
      - name: Build and test the archives
        run: PATH=$PATH:$(dirname "$MAMBA_EXE") .ci/run archives wine
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: build/dist

  publish:
    needs: archives
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: archives
      - name: Attach them to the tag's release
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" vmafx-* --clobber
