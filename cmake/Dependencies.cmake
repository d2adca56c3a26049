find_package(OpenMP REQUIRED COMPONENTS C)
find_package(MPI REQUIRED COMPONENTS C)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

add_library(dependencies INTERFACE)
target_include_directories(dependencies SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(dependencies INTERFACE OpenMP::OpenMP_C MPI::MPI_C HDF5::HDF5 m)

if(CMAKE_CUDA_COMPILER)
  target_include_directories(dependencies SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(dependencies INTERFACE stdc++)
endif()
