find_sources(sources)
set(support ${sources})
list(FILTER support INCLUDE REGEX "^support/")
add_object_library(test_support ${support})
target_link_libraries(test_support_objects PUBLIC harness_objects GTest::gtest GTest::gmock)

add_executable(faulty_bench faulty_bench.cpp)
target_link_libraries(faulty_bench PRIVATE harness)
target_compile_definitions(test_support_objects PUBLIC
  SOURCE_PATH="${PROJECT_SOURCE_DIR}"
  BENCH_PATH="$<TARGET_FILE:bench>" FAULTY_BENCH_PATH="$<TARGET_FILE:faulty_bench>")

# NAME_test.cpp becomes the program NAME_test.
list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support harness GTest::gtest_main)
  add_dependencies(${name} bench)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800)
endforeach()
add_dependencies(faults_test faulty_bench)

if(WITH_OPENCL)
  add_library(other_opencl_version MODULE opencl/other_opencl_version.cpp)
  target_include_directories(other_opencl_version SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_compile_definitions(other_opencl_version PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_compile_definitions(opencl_limits_test PRIVATE
    OTHER_OPENCL_VERSION_PATH="$<TARGET_FILE:other_opencl_version>")
  add_dependencies(opencl_limits_test other_opencl_version)
endif()

# These run their portable kernels a second time, on a simulator that finds races and stray accesses.
find_program(OCLGRIND oclgrind)
if(WITH_OPENCL AND OCLGRIND)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} simulated REGEX "^TEST.*Simulated")
    get_filename_component(name ${source} NAME_WE)
    if(simulated)
      add_test(NAME ${name}_oclgrind
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/under-oclgrind $<TARGET_FILE:${name}> --gtest_filter=*Simulated*)
    endif()
  endforeach()
endif()

add_test(NAME install_package
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install package ${PROJECT_BINARY_DIR})
# One more build has to show much: so it has no GPU back end, and uses Clang if that is here. It is
# not optimised, which halves its time.
find_program(CLANG clang++)
if(NOT CLANG)
  set(CLANG ${CMAKE_CXX_COMPILER})
endif()
add_test(NAME install_clone COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install clone ${PROJECT_SOURCE_DIR}
  -DLADDER_CUDA=OFF -DLADDER_OPENCL=OFF -DCMAKE_CXX_COMPILER=${CLANG} -DCMAKE_BUILD_TYPE=None)
set_tests_properties(install_clone PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800)
