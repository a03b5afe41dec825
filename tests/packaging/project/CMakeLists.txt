# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.19)
project(mixed C OBJC)

find_package(kobjc 0.2 REQUIRED)

add_library(shapes SHARED shapes.m names.c)
target_link_libraries(shapes PUBLIC kobjc::kobjc)
add_library(extras SHARED extras.m)
target_link_libraries(extras PUBLIC shapes)
add_executable(mixed main.m)
target_link_libraries(mixed PRIVATE extras)
add_executable(linked-by-gcc main.m)
target_link_libraries(linked-by-gcc PRIVATE extras)
set_target_properties(linked-by-gcc PROPERTIES LINKER_LANGUAGE C)

if(TARGET kobjc::Foundation)
  add_executable(strings strings.m names.c)
  target_link_libraries(strings PRIVATE kobjc::Foundation)
endif()
