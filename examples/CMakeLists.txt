cmake_minimum_required(VERSION 3.25)
project(grow LANGUAGES CXX)

find_package(frond 0.1 REQUIRED)

add_executable(grow grow.cpp)
target_link_libraries(grow PRIVATE frond::frond)
