# A project that takes kickdrift in as a game would, so that its flags are what kickdrift inherits.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

add_subdirectory(../../.. kickdrift EXCLUDE_FROM_ALL)
get_directory_property(KICKDRIFT_WIDTHS DIRECTORY ../../.. DEFINITION KICKDRIFT_WIDTHS) # for scene/
add_subdirectory(.. tests/platforms)
