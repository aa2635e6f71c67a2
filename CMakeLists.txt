cmake_minimum_required(VERSION 3.18...3.31)
project(puzzlepilot LANGUAGES NONE)

option(PUZZLEPILOT_SANITIZE "Build with the address and undefined-behaviour sanitisers" OFF)

# Most players have no compiler. Their install goes on without the extension.
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  message(WARNING "No C++ compiler was found: puzzlepilot will use its slower Python solvers.")
  return()
endif()
enable_language(CXX)

find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_Development.Module_FOUND)
  message(WARNING "Python's headers were not found: puzzlepilot will use its slower Python solvers.")
  return()
endif()
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NOMINSIZE ${sources})
target_compile_features(_native PRIVATE cxx_std_20)
target_include_directories(_native PRIVATE native)

if(NOT MSVC)
  # Fused multiply-adds round differently, and a seeded game must play alike on every machine.
  target_compile_options(_native PRIVATE -Wall -Wextra -ffp-contract=off)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT APPLE)
    # Every processor that numpy's own wheels support has this instruction.
    target_compile_options(_native PRIVATE -mpopcnt)
  endif()
endif()

if(PUZZLEPILOT_SANITIZE)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(_native PRIVATE ${sanitize} -g -D_GLIBCXX_ASSERTIONS)
  target_link_options(_native PRIVATE ${sanitize})
endif()

install(TARGETS _native LIBRARY DESTINATION puzzlepilot)
