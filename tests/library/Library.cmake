set(header ${PROJECT_SOURCE_DIR}/kernels/library/include/kernel_ladder.h)

target_link_libraries(library_test PRIVATE kernel_ladder)
add_library(pthreads_blas MODULE library/pthreads_blas.cpp)
add_library(eager_client MODULE library/eager_client.cpp)
add_dependencies(preload_test pthreads_blas eager_client)
target_compile_definitions(preload_test PRIVATE LIBRARY_PATH="$<TARGET_FILE:kernel_ladder>"
  EAGER_CLIENT_PATH="$<TARGET_FILE:eager_client>"
  PTHREADS_BLAS_PATH="$<TARGET_FILE:pthreads_blas>" NETLIB_PATH="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas")

if(WITH_CUDA)
  target_link_libraries(library_gpu_test PRIVATE kernel_ladder)

  # The library again, but with a runtime that the test's own functions can replace. The preload finds
  # it already loaded, as the library does this NVRTC.
  add_library(kernel_ladder_for_fakes SHARED ${header})
  target_link_libraries(kernel_ladder_for_fakes PRIVATE ladder_library CUDA::cudart)
  seal(kernel_ladder_for_fakes ${PROJECT_SOURCE_DIR}/kernels/library/exports.map)
  set_target_properties(kernel_ladder_for_fakes PROPERTIES OUTPUT_NAME kernel_ladder
    SOVERSION ${PROJECT_VERSION_MAJOR})
  add_library(fake_nvrtc SHARED library/cuda/fake_nvrtc.cpp)
  target_link_libraries(fake_nvrtc PRIVATE CUDA::toolkit)
  set_target_properties(fake_nvrtc PROPERTIES OUTPUT_NAME nvrtc SOVERSION ${CUDAToolkit_VERSION_MAJOR})
  set_target_properties(kernel_ladder_for_fakes fake_nvrtc PROPERTIES LINKER_LANGUAGE CXX
    LIBRARY_OUTPUT_DIRECTORY fakes)

  target_sources(library_host_test PRIVATE library/cuda/fake_runtime.cpp)
  target_include_directories(library_host_test PRIVATE ${PROJECT_SOURCE_DIR}/kernels/library/include)
  target_link_libraries(library_host_test PRIVATE kernel_ladder_for_fakes fake_nvrtc)
endif()
