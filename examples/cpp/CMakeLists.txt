cmake_minimum_required(VERSION 3.22)
project(narrow_links LANGUAGES CXX)

find_package(ibsh 0.1 REQUIRED)
add_executable(narrow_links narrow_links.cpp)
target_link_libraries(narrow_links PRIVATE ibsh::core)
