# A package must carry the licences of the libraries that are compiled into it. conda keeps those
# in its cache, at a place that each environment records.

set(TERRACAST_LICENCES_FROM "" CACHE STRING "The conda environments that a package is built in")

function(install_licence_of package)
    list(TRANSFORM TERRACAST_LICENCES_FROM APPEND "/conda-meta/${package}-[0-9]*.json"
        OUTPUT_VARIABLE patterns)
    file(GLOB records ${patterns})
    if(NOT records)
        message(FATAL_ERROR "No licence of ${package}: it is not in ${TERRACAST_LICENCES_FROM}.")
    endif()
    list(GET records 0 record)
    file(READ ${record} text)
    string(JSON cached GET "${text}" extracted_package_dir)
    if(NOT EXISTS ${cached}/info/licenses)
        message(FATAL_ERROR "No licence of ${package} in ${cached}. "
            "If conda's cache was cleaned, make the environment again.")
    endif()
    install(DIRECTORY ${cached}/info/licenses/ COMPONENT program
        DESTINATION ${CMAKE_INSTALL_DATADIR}/terracast/licences/${package})
endfunction()

if(TERRACAST_LICENCES_FROM)
    install_licence_of(cli11)
    install_licence_of(nlohmann_json)
    install_licence_of(tomlplusplus)
    if(TERRACAST_PYTHON)
        install_licence_of(nanobind)
    endif()
    if(TERRACAST_CUDA)
        install_licence_of(cccl)  # CUB
        install_licence_of(cuda-cudart-static_linux-64)
    endif()
endif()
