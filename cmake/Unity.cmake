# Most of a source's compile time goes on headers and templates that its neighbours use too. So a
# folder's sources are compiled together, and the names in their unnamed namespaces must differ.

# Sources that match the regular expression APART keep a translation unit of their own.
function(compile_together target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" APART "")
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    if(arg_APART)
        list(FILTER sources EXCLUDE REGEX "${arg_APART}")
    endif()
    set(most_in_a_group 20)  # Larger groups save little more, and slow each edit.
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "${folder}" folder)
        math(EXPR group "(0${count_of_${folder}}) / ${most_in_a_group}")
        math(EXPR count_of_${folder} "0${count_of_${folder}} + 1")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${folder}${group}")
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
