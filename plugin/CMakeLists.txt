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

install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_DATADIR}/qgis/python/plugins COMPONENT plugin)

add_custom_target(plugin_zip ALL
    COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip terracast_qgis
    BYPRODUCTS ${archive}
    COMMENT "Zipping the plugin")
