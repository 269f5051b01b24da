# Terracast::terracast, for other programs. It exports only what is marked TERRACAST_API.

add_library(terracast_library SHARED $<TARGET_OBJECTS:terracast_engine>)
add_library(Terracast::terracast ALIAS terracast_library)
set_target_properties(terracast_library PROPERTIES
    OUTPUT_NAME terracast
    EXPORT_NAME terracast
    # The options are plain structs, which grow, so a program is compiled again for each release.
    SOVERSION ${PROJECT_VERSION}
    WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_link_libraries(terracast_library PUBLIC fmt::fmt PRIVATE terracast_engine)
target_compile_features(terracast_library PUBLIC cxx_std_20)

# Copies a header, and those that it includes, into terracast/, since a user's project may have an
# engine/ or a kernels/ of its own.
set(public ${PROJECT_BINARY_DIR}/include)
function(publish_header header name)
    file(READ ${PROJECT_SOURCE_DIR}/${header} text)
    string(REGEX MATCHALL "(engine|kernels)/[a-z0-9_/]+\\.hpp\"" includes "${text}")
    string(REPLACE "#include \"" "#include \"terracast/" text "${text}")
    file(CONFIGURE OUTPUT ${public}/terracast/${name} CONTENT "@text@" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
    list(TRANSFORM includes REPLACE "\"" "")
    foreach(included IN LISTS includes)
        get_directory_property(published CMAKE_CONFIGURE_DEPENDS)
        if(NOT ${PROJECT_SOURCE_DIR}/${included} IN_LIST published)
            publish_header(${included} ${included})
        endif()
    endforeach()
endfunction()
publish_header(engine/terracast.hpp terracast.hpp)
target_include_directories(terracast_library INTERFACE $<BUILD_INTERFACE:${public}>)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(TerracastConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Terracast)
install(TARGETS terracast_library EXPORT TerracastTargets COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${public}/terracast TYPE INCLUDE COMPONENT library)
install(EXPORT TerracastTargets NAMESPACE Terracast:: DESTINATION ${package_folder} COMPONENT library)
install(FILES
    ${CMAKE_CURRENT_LIST_DIR}/TerracastConfig.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/TerracastConfigVersion.cmake
    DESTINATION ${package_folder} COMPONENT library)
