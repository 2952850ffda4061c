file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(kickdrift_analysis STATIC ${sources})
kickdrift_internal_target(kickdrift_analysis)
target_link_libraries(kickdrift_analysis PUBLIC kickdrift_scene)
