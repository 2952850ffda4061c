# The programs whose output `compare` holds equal across builds. They need nothing but the project.

file(GLOB sources CONFIGURE_DEPENDS hashes/*.c)
add_executable(platform_hashes ${sources})
kickdrift_compile_options(platform_hashes)
target_link_libraries(platform_hashes PRIVATE kickdrift_static)
