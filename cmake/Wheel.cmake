# What pip builds uses the libraries of its environment. `make wheel` then gives it its own.

if(SKBUILD)
    set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
    set(CMAKE_INSTALL_DATADIR ${SKBUILD_DATA_DIR}/share)
endif()

# `libraries` leads from where the target is installed to its environment's libraries.
function(relocate_in_wheel target libraries)
    if(SKBUILD)
        set_target_properties(${target} PROPERTIES
            INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${libraries}"
            INSTALL_RPATH_USE_LINK_PATH OFF
            INSTALL_REMOVE_ENVIRONMENT_RPATH ON)
    endif()
endfunction()
