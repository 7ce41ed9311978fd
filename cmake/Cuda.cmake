# Sets WITH_CUDA. A toolkit that is there and cannot be used is an error, or its rows would drop out
# unseen.
if(NOT LADDER_CUDA)
  message(STATUS "CUDA back end: off, as asked")
  return()
endif()

find_package(CUDAToolkit QUIET)
find_program(any_nvcc nvcc NO_CACHE)
if(NOT (CUDAToolkit_FOUND OR CUDAToolkit_BIN_DIR OR any_nvcc OR CUDAToolkit_ROOT
    OR DEFINED ENV{CUDAToolkit_ROOT}))
  message(STATUS "CUDA back end: off, since no toolkit is installed")
  return()
endif()

set(lacks "")
if(NOT CUDAToolkit_FOUND)
  set(lacks "nvcc, the runtime or its headers")
elseif(CUDAToolkit_VERSION VERSION_LESS 12.8)  # the first whose runtime loads NVRTC's output
  set(lacks "version 12.8: it has ${CUDAToolkit_VERSION}")
else()
  foreach(library IN ITEMS cudart cudart_static nvrtc cublas cublasLt)
    if(NOT TARGET CUDA::${library})
      list(APPEND lacks lib${library})
    endif()
  endforeach()
endif()
if(lacks)
  list(JOIN lacks ", " lacks)
  message(FATAL_ERROR "The CUDA Toolkit lacks ${lacks}. Complete it, name another with "
    "--fresh -DCUDAToolkit_ROOT=FOLDER, or do without the cuda rows with -DLADDER_CUDA=OFF.")
endif()

set(WITH_CUDA ON)
message(STATUS "CUDA back end: toolkit ${CUDAToolkit_VERSION}")
