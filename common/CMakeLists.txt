file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  *.cl *.cuh ../kernels/*.cl ../kernels/*.cu ../kernels/*.cuh)
list(TRANSFORM kernel_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE kernel_paths)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${kernel_files}"
          -DOUTPUT=embedded_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${kernel_paths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)

find_sources(sources)
add_object_library(common ${sources} embedded_files.cpp)
target_include_directories(common_objects PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(common_objects PUBLIC fmt::fmt OpenMP::OpenMP_CXX PkgConfig::Highway)

if(WITH_OPENCL)
  target_link_libraries(common_objects PUBLIC OpenCL::OpenCL)
  target_include_directories(common_objects SYSTEM PUBLIC ${CLHPP_INCLUDE_DIR})
  target_compile_definitions(common_objects PUBLIC CL_TARGET_OPENCL_VERSION=120
    CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
endif()
if(WITH_CUDA)
  # Not CUDA::nvrtc, which links the driver: the program must start where there is none.
  target_link_libraries(common_objects PUBLIC CUDA::cudart ${NVRTC_LIBRARY} ${CMAKE_DL_LIBS})
endif()
