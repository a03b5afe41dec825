# SPDX-License-Identifier: MIT
#
#   OBJC=kobjc-clang meson setup build && meson compile -C build

project('story', 'objc')

executable('story', '../story.m')
