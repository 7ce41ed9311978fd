# Writes OUTPUT, a header that names the commit at ROOT. It is touched only when that changes.
cmake_minimum_required(VERSION 4.4)
execute_process(COMMAND git -C ${ROOT} rev-parse --short=12 HEAD
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND git -C ${ROOT} status --porcelain -- bench cmake common kernels
  OUTPUT_VARIABLE changes ERROR_QUIET)
if(NOT commit OR NOT EXISTS ${ROOT}/.git)  # a copy inside another repository has none
  set(commit unknown)
elseif(changes)
  string(APPEND commit -dirty)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#define LADDER_COMMIT \"@commit@\"\n")
