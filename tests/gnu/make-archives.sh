#!/bin/bash
# SPDX-License-Identifier: MIT
# Leaves in DIRECTORY the archives that debian.sh reads, whole and damaged.
set -eu

mkdir -p "$1"
cd "$1"
rm -rf contents archive.*
mkdir -p contents/inner
seq 20000 >contents/numbers
echo text >'contents/inner/two words'
echo text >contents/inner/größe
ln -s numbers contents/link

zip -qry archive.zip contents
tar czf archive.tar.gz contents
head -c 20000 archive.zip >truncated.zip
cp archive.zip corrupt.zip
printf damaged | dd of=corrupt.zip bs=1 seek=20000 conv=notrunc status=none
