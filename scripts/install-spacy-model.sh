#!/bin/sh
# Install spaCy's English model for the given Python: from conda-forge where micromamba is at
# hand, and otherwise with spaCy's own downloader.
set -eu
python=$1
if "$python" -c 'import en_core_web_sm' 2>/dev/null; then
    exit 0
elif command -v micromamba >/dev/null; then
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    micromamba create --quiet --yes --no-deps -p "$scratch/env" -c conda-forge spacy-model-en_core_web_sm
    packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    find "$scratch/env" -name 'en_core_web_sm*' -prune -exec cp -R {} "$packages" \;
else
    "$python" -m spacy download en_core_web_sm ||
        echo "spaCy's English model is not installed, so the tests that need it will be skipped."
fi
