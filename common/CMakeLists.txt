file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  *.cl *.cuh ../kernels/*.cl ../kernels/*.cu ../kernels/*.cuh)
list(TRANSFORM kernel_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE kernel_paths)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${kernel_files}"
          -DOUTPUT=embedded_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${kernel_paths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)

find_sources(sources)
set(glue "^(cuda/|opencl/|portable/|backends|csv|device|disk_cache|embedded|kernel|npy|regex|text_file)")

# What the library needs too. It opens no device, and leaves the choice of CUDA's runtime to its user.
take_sources(shared sources
  "^(cpu/host|csv|cuda/(cuda|function|nvrtc|tensor_map)|device|disk_cache|embedded|host_array|kernel|regex|text_file)[.]")
add_part(ladder_common SOURCES ${shared} embedded_files.cpp GLUE ${glue})
target_sources(ladder_common_needs INTERFACE FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR})
target_link_libraries(ladder_common_needs INTERFACE fmt::fmt OpenMP::OpenMP_CXX PkgConfig::Highway
  ${CMAKE_DL_LIBS} $<$<BOOL:${WITH_CUDA}>:CUDA::toolkit>)
if(NOT LADDER_BENCH)
  return()
endif()

add_part(common SOURCES ${sources} GLUE ${glue})
target_link_libraries(common_needs INTERFACE ladder_common_needs)
if(WITH_OPENCL)
  target_link_libraries(common_needs INTERFACE OpenCL::OpenCL)
  target_include_directories(common_needs SYSTEM INTERFACE ${CLHPP_INCLUDE_DIR})
  target_compile_definitions(common_needs INTERFACE CL_TARGET_OPENCL_VERSION=120
    CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
endif()
if(WITH_CUDA)
  # Not the driver: the program must start where there is none.
  target_link_libraries(common_needs INTERFACE CUDA::cudart)
endif()
