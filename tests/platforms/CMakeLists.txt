# The programs whose output `compare` holds equal across builds.

file(GLOB sources CONFIGURE_DEPENDS hashes/*.c)
add_executable(platform_hashes ${sources})
kickdrift_compile_options(platform_hashes)
target_link_libraries(platform_hashes PRIVATE kickdrift::kickdrift)
if(KICKDRIFT_TESTS)
  set_target_properties(platform_hashes PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()

if(NOT TARGET kickdrift_scene)
  add_subdirectory(${kickdrift_SOURCE_DIR}/scene scene EXCLUDE_FROM_ALL)
endif()
add_executable(platform_gallery gallery/play.c)
kickdrift_internal_target(platform_gallery)
target_link_libraries(platform_gallery PRIVATE kickdrift_scene)

if(TARGET kickdrift_cli_parts)
  add_executable(platform_outline gallery/outline.c)
  kickdrift_internal_target(platform_outline)
  target_link_libraries(platform_outline PRIVATE kickdrift_cli_parts)
endif()

if(KICKDRIFT_WASM)
  foreach(target platform_hashes platform_gallery)
    target_link_options(${target} PRIVATE "LINKER:--stack-first,-z,stack-size=1048576,--strip-debug")
  endforeach()
endif()
