find_package(benchmark 1.7 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET openblas)

if(LADDER_CUDA)
  find_package(CUDAToolkit 12.8 QUIET)  # the first whose runtime loads NVRTC's output
  find_library(NVRTC_LIBRARY nvrtc HINTS ${CUDAToolkit_LIBRARY_DIR})
endif()
if(LADDER_CUDA AND CUDAToolkit_FOUND AND NVRTC_LIBRARY AND TARGET CUDA::cublasLt)
  set(WITH_CUDA ON)
  message(STATUS "CUDA back end: toolkit ${CUDAToolkit_VERSION}")
else()
  message(STATUS "CUDA back end: off (needs LADDER_CUDA, and toolkit 12.8+ with cuBLAS and NVRTC)")
endif()

if(LADDER_OPENCL)
  find_package(OpenCL QUIET)
  find_path(CLHPP_INCLUDE_DIR CL/opencl.hpp)
  pkg_check_modules(CLBlast QUIET IMPORTED_TARGET clblast)
  find_package(nlohmann_json QUIET)  # reads the output of CLBlast's tuners
endif()
if(LADDER_OPENCL AND OpenCL_FOUND AND CLHPP_INCLUDE_DIR AND CLBlast_FOUND AND nlohmann_json_FOUND)
  set(WITH_OPENCL ON)
  message(STATUS "OpenCL back end: ${OpenCL_LIBRARY}, CLBlast ${CLBlast_VERSION}")
else()
  message(STATUS
    "OpenCL back end: off (needs LADDER_OPENCL, the ICD loader, CLHPP, CLBlast and nlohmann_json)")
endif()

message(STATUS "CPU back end: Highway ${Highway_VERSION}, OpenBLAS ${OpenBLAS_VERSION}")
