# embed_fatbins(TARGET [READY FOLDER] SOURCES FILE.cu...)
#
# Compiles each source to a fatbin, and gives the target a cuda::Fatbin that holds it. FOLDER has
# what another build left in its fatbins/, for a platform that nvcc cannot compile for. With neither
# that nor nvcc, the fatbins are empty.

function(embed_fatbins target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" READY SOURCES)
    set(folder ${PROJECT_BINARY_DIR}/fatbins)
    foreach(source IN LISTS arg_SOURCES)
        string(REGEX REPLACE "[/_]cuda\\.cu$|\\.cu$" "" name ${source})
        string(MAKE_C_IDENTIFIER ${name}_fatbin name)
        set(definition "#include \"${folder}/${name}.inc\"")
        if(arg_READY)
            set(definition "#include \"${arg_READY}/${name}.inc\"")
        elseif(TERRACAST_CUDA AND CMAKE_CUDA_COMPILER_LOADED)
            add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
            set_target_properties(${name} PROPERTIES CUDA_FATBIN_COMPILATION ON)
            target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
            # -lineinfo is for profilers and sanitizers. It makes the code several times as large.
            target_compile_options(${name} PRIVATE
                --fmad=false --expt-relaxed-constexpr $<$<BOOL:${TERRACAST_TESTS}>:-lineinfo>)
            add_custom_command(OUTPUT ${folder}/${name}.inc DEPENDS ${name} $<TARGET_OBJECTS:${name}>
                COMMAND ${BIN2C} --static --const --type longlong --name code
                    $<TARGET_OBJECTS:${name}> > ${folder}/${name}.inc)
            target_sources(${target} PRIVATE ${folder}/${name}.inc)
        else()
            set(definition "constexpr const void* code = nullptr;")
        endif()
        file(MAKE_DIRECTORY ${folder})
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.cpp @ONLY CONTENT [[
#include "kernels/core/gpu/cuda.hpp"
@definition@
namespace terracast::kernels {
extern const cuda::Fatbin @name@{code};
}
]])
        target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated/${name}.cpp)
    endforeach()
endfunction()
