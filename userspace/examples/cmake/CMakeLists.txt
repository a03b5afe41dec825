# SPDX-License-Identifier: MIT
#
#   OBJC=clang cmake -S . -B build && cmake --build build

cmake_minimum_required(VERSION 3.19)
project(story OBJC)

find_package(kobjc REQUIRED)

add_executable(story ../story.m)
target_link_libraries(story PRIVATE kobjc::kobjc)
