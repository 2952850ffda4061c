# Each example is one file that uses only the public headers. With the tests on, each is also run, except
# those that include SDL.h, which open a window and are built only where SDL2 is found.

function(add_example name source)
  add_executable(example_${name} ${source})
  kickdrift_compile_options(example_${name})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE kickdrift::kickdrift ${ARGN})
endfunction()

find_package(SDL2 CONFIG QUIET)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  file(STRINGS ${source} opens_window REGEX "^#include <SDL.h>")
  if(NOT opens_window)
    add_example(${name} ${source})
    add_test(NAME example/${name} COMMAND example_${name})
  elseif(TARGET SDL2::SDL2)
    add_example(${name} ${source} $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
  endif()
endforeach()
