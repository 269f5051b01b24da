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

add_library(terracast_resources INTERFACE)
target_include_directories(terracast_resources SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)

# Turns the rows of each solar/NAME.csv into resources/NAME.inc, to initialise an array.
file(GLOB table_files CONFIGURE_DEPENDS solar/*.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table_files})
foreach(table_file IN LISTS table_files)
    cmake_path(GET table_file STEM name)
    file(STRINGS ${table_file} rows REGEX "^[-0-9]")
    list(JOIN rows "},\n{" rows)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/resources/${name}.inc CONTENT "{${rows}},\n")
endforeach()

# NREL asks for its notice to go with every copy of the SPECTRL2 coefficients.
install(FILES solar/NREL_NOTICE.txt DESTINATION ${CMAKE_INSTALL_DATADIR}/terracast COMPONENT program)
