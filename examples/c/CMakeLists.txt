cmake_minimum_required(VERSION 3.21)
project(nardy_example LANGUAGES C)

find_package(nardy REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE nardy::nardy)
