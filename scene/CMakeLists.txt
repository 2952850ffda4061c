file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(kickdrift_scene STATIC ${sources})
kickdrift_internal_target(kickdrift_scene)
target_link_libraries(kickdrift_scene PUBLIC kickdrift_static)
