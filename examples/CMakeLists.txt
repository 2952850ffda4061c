# Each example is one file that uses only the public headers. With the tests on, each is also run, except
# those in sdl/, which open a window and are built only where SDL2 is found.

function(add_example name source)
  add_executable(example_${name} ${source})
  kickdrift_compile_options(example_${name})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE kickdrift::kickdrift ${ARGN})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_example(${name} ${source})
  add_test(NAME example/${name} COMMAND example_${name})
endforeach()

find_package(SDL2 CONFIG QUIET)
if(TARGET SDL2::SDL2)
  file(GLOB sources CONFIGURE_DEPENDS sdl/*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_example(sdl_${name} ${source} $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
  endforeach()
endif()
