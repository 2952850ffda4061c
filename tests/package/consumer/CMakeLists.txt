# An outside project, which takes kickdrift in the way that VIA names.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

if(VIA STREQUAL package)
  find_package(kickdrift 0.1 REQUIRED)
elseif(VIA STREQUAL subdirectory)
  add_subdirectory(${KICKDRIFT_SOURCE} kickdrift EXCLUDE_FROM_ALL)
else()
  include(FetchContent)
  FetchContent_Declare(kickdrift SOURCE_DIR ${KICKDRIFT_SOURCE} BINARY_DIR ${PROJECT_BINARY_DIR}/kickdrift)
  FetchContent_MakeAvailable(kickdrift)
endif()

configure_file(main.c main.cpp COPYONLY)
add_executable(in_c main.c)
add_executable(in_cpp ${CMAKE_CURRENT_BINARY_DIR}/main.cpp)
target_link_libraries(in_c PRIVATE kickdrift::kickdrift)
target_link_libraries(in_cpp PRIVATE kickdrift::shared)
