# What MinGW needs beyond the usual.

if(MINGW)
    enable_language(RC)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
    # Windows aligns the stack to 16 bytes, and GCC spills AVX registers there with moves that need
    # 32 or 64 (GCC bug 54412). The assembler makes them unaligned moves.
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move;-Wa,-mbig-obj>")
    # As on Linux. The default is 2 MB.
    add_link_options(LINKER:--stack,8388608)
    # Apart from the programs, since windres would hand their definitions to a shell unquoted.
    add_library(windows_manifest OBJECT ${PROJECT_SOURCE_DIR}/engine/system/windows.rc)
endif()

# A program with this manifest takes UTF-8 in every narrow string, and long paths.
function(add_windows_manifest target)
    if(WIN32)
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:windows_manifest>)
    endif()
endfunction()
