# The C++ files below the current folder, less those of the back ends that were not found.
function(find_sources result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(NOT WITH_CUDA)
    list(FILTER files EXCLUDE REGEX "(^|/)cuda/")
  endif()
  if(NOT WITH_OPENCL)
    list(FILTER files EXCLUDE REGEX "(^|/)opencl/")
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Adds an object library's files and needs to a program. Objects, unlike the members of a static
# library, are linked even if nothing refers to them, as rungs that register themselves require.
function(add_object_library name)
  add_library(${name}_objects OBJECT ${ARGN})
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE ${name}_objects $<TARGET_OBJECTS:${name}_objects>)
endfunction()
