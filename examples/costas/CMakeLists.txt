cmake_minimum_required(VERSION 3.22)
project(Costas LANGUAGES CXX)

find_package(Dragnet REQUIRED)

add_executable(costas costas.cc)
target_link_libraries(costas PRIVATE Dragnet::dragnet)
