cmake_minimum_required(VERSION 3.21)
project(hindbrain_example C)
find_package(hindbrain CONFIG REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}/..")

add_executable(duel duel.c)
target_link_libraries(duel PRIVATE hindbrain::shared)
if(WIN32)
  add_custom_command(TARGET duel POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_RUNTIME_DLLS:duel> $<TARGET_FILE_DIR:duel>)
endif()

add_executable(duel_static duel.c)
target_link_libraries(duel_static PRIVATE hindbrain::static)
