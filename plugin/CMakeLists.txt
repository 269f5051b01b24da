# The plugin repository requires the first four. The defaults are placeholders.
set(TERRACAST_EMAIL terracast@example.org CACHE STRING "Where users can write to")
set(TERRACAST_HOMEPAGE https://example.org/terracast CACHE STRING "The address of the manual")
set(TERRACAST_REPOSITORY https://example.org/terracast/source CACHE STRING "The address of the source")
set(TERRACAST_TRACKER https://example.org/terracast/issues CACHE STRING "Where users report faults")
set(TERRACAST_RELEASES https://example.org/terracast/releases CACHE STRING
    "The address under which each version has a folder with its archives")

# The plugin is put together in the build folder, and installed or zipped from there.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/terracast_qgis)
set(archive ${PROJECT_BINARY_DIR}/terracast_qgis.zip)

file(REMOVE_RECURSE ${folder})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} terracast_qgis/*.py)
foreach(source IN LISTS sources)
    configure_file(${source} ${source} COPYONLY)
endforeach()
configure_file(metadata.txt.in ${folder}/metadata.txt @ONLY)
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${folder} COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/resources/icons/terracast.svg ${folder} COPYONLY)
file(TOUCH ${folder}/archives.sha256)  # `make plugin-zip` lists the archives in its own copy.

add_custom_command(OUTPUT ${folder}/catalogue.json
    COMMAND terracast tools > ${folder}/catalogue.json
    DEPENDS terracast
    COMMENT "Writing the plugin's catalogue")

install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_DATADIR}/qgis/python/plugins COMPONENT plugin)

add_custom_target(plugin_zip ALL
    COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip terracast_qgis
    DEPENDS ${folder}/catalogue.json
    BYPRODUCTS ${archive}
    COMMENT "Zipping the plugin")
