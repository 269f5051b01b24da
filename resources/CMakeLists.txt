# Compiles each styles/NAME.qml in as terracast::styles::NAME, so the program needs no data folder.
file(GLOB style_files CONFIGURE_DEPENDS styles/*.qml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${style_files})

set(constants "")
foreach(style_file IN LISTS style_files)
    cmake_path(GET style_file STEM name)
    file(READ ${style_file} qml)
    string(APPEND constants "inline constexpr std::string_view ${name} = R\"qml(${qml})qml\";\n")
endforeach()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/resources/styles.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace terracast::styles {
@constants@}
]])

add_library(terracast_styles INTERFACE)
target_include_directories(terracast_styles SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
