cmake_minimum_required(VERSION 3.22)
project(KernelLadder VERSION 0.1.0 LANGUAGES CXX)

option(LADDER_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(LADDER_OPENCL "Build the OpenCL back end if it is found" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

include(cmake/Dependencies.cmake)
include(cmake/Sources.cmake)

add_subdirectory(common)
add_subdirectory(kernels)
add_subdirectory(bench bench.dir)  # build/bench is the program
include(cmake/Install.cmake)

find_package(GTest QUIET)
if(GTest_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
