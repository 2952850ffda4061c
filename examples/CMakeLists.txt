# Each example is one file that uses only the public headers. With the tests on, each is also run.

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  kickdrift_compile_options(example_${name})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE kickdrift::kickdrift)
  add_test(NAME example/${name} COMMAND example_${name})
endforeach()
