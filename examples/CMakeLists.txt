# The examples use only the public headers. Each C file here is one, and with the tests on it is also run,
# unless it opens a window. Those that do share window/, and are built only where SDL2 is found.

function(add_example name source)
  add_executable(example_${name} ${source})
  kickdrift_compile_options(example_${name})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE kickdrift::kickdrift ${ARGN})
endfunction()

function(add_example_part name)
  add_library(${name} STATIC ${ARGN})
  kickdrift_compile_options(${name})
  target_link_libraries(${name} PUBLIC kickdrift::kickdrift)
endfunction()

add_example_part(platformer_game platformer/level.c platformer/rules.c)

find_package(SDL2 CONFIG QUIET)
if(TARGET SDL2::SDL2)
  add_example_part(example_window window/window.c)
  target_link_libraries(example_window PUBLIC $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
  add_example(platformer platformer/main.c platformer_game example_window)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  file(STRINGS ${source} opens_window REGEX "^#include \"window/window.h\"")
  if(NOT opens_window)
    add_example(${name} ${source})
    add_test(NAME example/${name} COMMAND example_${name})
  elseif(TARGET example_window)
    add_example(${name} ${source} example_window)
  endif()
endforeach()
