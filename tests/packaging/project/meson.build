# SPDX-License-Identifier: MIT
project('mixed', 'c', 'objc')

kobjc = dependency('kobjc-headers')

shapes = shared_library('shapes', 'shapes.m', 'names.c', dependencies: kobjc)
extras = shared_library('extras', 'extras.m', link_with: shapes)
executable('mixed', 'main.m', link_with: [shapes, extras])

if dependency('kobjc-foundation', required: false).found()
  executable('strings', 'strings.m', 'names.c', dependencies: kobjc,
             link_args: ['-framework', 'Foundation'])
endif
