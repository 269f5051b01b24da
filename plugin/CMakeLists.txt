set(destination ${CMAKE_INSTALL_DATADIR}/qgis/python/plugins/terracast_qgis)

configure_file(metadata.txt.in metadata.txt @ONLY)
install(DIRECTORY terracast_qgis/ DESTINATION ${destination} COMPONENT plugin
    PATTERN __pycache__ EXCLUDE)
install(FILES
    ${CMAKE_CURRENT_BINARY_DIR}/metadata.txt
    ${PROJECT_SOURCE_DIR}/LICENSE
    ${PROJECT_SOURCE_DIR}/resources/icons/terracast.svg
    DESTINATION ${destination} COMPONENT plugin)
