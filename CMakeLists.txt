cmake_minimum_required(VERSION 3.22)
project(Mote VERSION 0.1.0 LANGUAGES C)

option(MOTE_CUDA "Build the GPU kernels, if nvcc is found" ON)
option(MOTE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(MOTE_WERROR "Treat warnings as errors" OFF)
set(MOTE_INSTRUCTION_SETS "avx2;avx512" CACHE STRING "x86 kernel variants to build beside the portable one")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/KernelVariants.cmake)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c src/*.cu)
list(FILTER engine_sources EXCLUDE REGEX "/src/cli/")
if(NOT CMAKE_CUDA_COMPILER)
  list(FILTER engine_sources EXCLUDE REGEX "/src/device/cuda\\.c$")
endif()

add_library(engine) # static, unless BUILD_SHARED_LIBS is set
mote_add_sources(engine ${engine_sources})
set_target_properties(engine PROPERTIES OUTPUT_NAME mote)
target_include_directories(engine PUBLIC include src)
target_compile_definitions(engine PUBLIC MOTE_VERSION="${PROJECT_VERSION}" ${kernel_definitions})
target_link_libraries(engine PUBLIC dependencies)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
if(cli_sources)
  add_executable(mote ${cli_sources})
  target_link_libraries(mote PRIVATE engine)
endif()

enable_testing()
add_subdirectory(tests)
