# Compiles each FOLDER/NAME.EXTENSION in as terracast::SPACE::NAME, in resources/SPACE.hpp, so that
# the program needs no data folder.
function(embed_texts space pattern)
    file(GLOB files CONFIGURE_DEPENDS ${pattern})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    set(constants "")
    foreach(file IN LISTS files)
        cmake_path(GET file STEM name)
        file(READ ${file} text)
        string(APPEND constants "inline constexpr std::string_view ${name} = R\"text(${text})text\";\n")
    endforeach()
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/resources/${space}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace terracast::@space@ {
@constants@}
]])
endfunction()

embed_texts(styles styles/*.qml)
embed_texts(risk_models risk/*.toml)
embed_texts(rule_examples rules/*.txt)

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
foreach(component program library)
    install(FILES solar/NREL_NOTICE.txt DESTINATION ${CMAKE_INSTALL_DATADIR}/terracast
        COMPONENT ${component})
endforeach()

# For users to read and copy.
install(DIRECTORY risk rules wind_farm DESTINATION ${CMAKE_INSTALL_DATADIR}/terracast COMPONENT program)
