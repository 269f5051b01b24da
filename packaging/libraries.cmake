# Cross-compiles libraries with the file `toolchain` and the flag `optimisation`, into installed/.
# The sources are Debian's copies of the makers' releases, each checked against its SHA-256.

include(ExternalProject)

set(DEBIAN_MIRROR "" CACHE STRING "The address or folder of a Debian mirror, which holds pool/")
string(REGEX REPLACE "/$" "" mirror "${DEBIAN_MIRROR}")
set(installed ${PROJECT_BINARY_DIR}/installed)

# SOURCES is a path in Debian's pool, and LICENCE the file in it that an archive must carry.
function(library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCES;SHA256;LICENCE" "NEEDS;OPTIONS;PATCH")
    list(TRANSFORM arg_OPTIONS PREPEND -D)
    ExternalProject_Add(${name}
        URL ${mirror}/pool/main/${arg_SOURCES}
        URL_HASH SHA256=${arg_SHA256}
        DOWNLOAD_NO_PROGRESS ON
        PREFIX ${name}
        DEPENDS ${arg_NEEDS}
        PATCH_COMMAND ${arg_PATCH}
        CMAKE_ARGS
            --toolchain=${toolchain}
            -DCMAKE_INSTALL_PREFIX=${installed}
            -DCMAKE_BUILD_TYPE=Release
            "-DCMAKE_C_FLAGS_RELEASE=${optimisation} -DNDEBUG"
            "-DCMAKE_CXX_FLAGS_RELEASE=${optimisation} -DNDEBUG"
            -DCMAKE_POLICY_VERSION_MINIMUM=3.10
            -DBUILD_SHARED_LIBS=OFF
            -DBUILD_TESTING=OFF
            ${arg_OPTIONS}
        BUILD_COMMAND ${CMAKE_COMMAND} -E env CMAKE_POLICY_VERSION_MINIMUM=3.10 ${CMAKE_COMMAND} --build .
        INSTALL_COMMAND ${CMAKE_COMMAND} --install .
        COMMAND ${CMAKE_COMMAND} -E copy <SOURCE_DIR>/${arg_LICENCE}
            ${installed}/licences/${name}/${arg_LICENCE}
        USES_TERMINAL_BUILD ON)  # One library at a time, since each takes every core.
endfunction()

# RASTER and VECTOR are its optional drivers.
function(gdal)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "NEEDS;RASTER;VECTOR")
    list(TRANSFORM arg_RASTER REPLACE ".+" "GDAL_ENABLE_DRIVER_\\0=ON")
    list(TRANSFORM arg_VECTOR REPLACE ".+" "OGR_ENABLE_DRIVER_\\0=ON")
    library(gdal
        SOURCES g/gdal/gdal_3.13.3+dfsg.orig.tar.xz LICENCE LICENSE.TXT
        SHA256 8323ef0d4e3f721d4b66ef9ec5b4ec812e2c17894a5a5389fba18a8193f1e060
        NEEDS ${arg_NEEDS}
        # Debian leaves out these two lists of CRSs, which are not free.
        PATCH ${CMAKE_COMMAND} -E touch ogr/data/cubewerx_extra.wkt ogr/data/ecw_cs.wkt
        OPTIONS BUILD_SHARED_LIBS=ON BUILD_APPS=OFF BUILD_PYTHON_BINDINGS=OFF BUILD_JAVA_BINDINGS=OFF
            BUILD_CSHARP_BINDINGS=OFF CMAKE_DISABLE_FIND_PACKAGE_Python=ON CMAKE_UNITY_BUILD=ON
            GDAL_ENABLE_ALGORITHMS=OFF ENABLE_GNM=OFF GDAL_USE_OPENSSL=OFF GDAL_USE_ODBC=OFF
            GDAL_USE_OPENMP=OFF
            GDAL_BUILD_OPTIONAL_DRIVERS=OFF OGR_BUILD_OPTIONAL_DRIVERS=OFF ${arg_RASTER} ${arg_VECTOR})
endfunction()

library(cli11
    SOURCES c/cli11/cli11_2.6.1+ds.orig.tar.xz LICENCE LICENSE
    SHA256 fafd59a9fd365cbc22ae68e98d5bf51847c97229f9a7c9870f45ace2111b9dab
    OPTIONS CLI11_BUILD_DOCS=OFF CLI11_BUILD_EXAMPLES=OFF CLI11_BUILD_TESTS=OFF)
library(geographiclib
    SOURCES g/geographiclib/geographiclib_2.7.orig.tar.gz LICENCE LICENSE.txt
    SHA256 f35158cfb8bbc18ddc4930ee4db754b0a50d8d8d8b6700a5cad0dc987546764d
    OPTIONS BUILD_DOCUMENTATION=OFF BUILD_MANPAGES=OFF BINDIR=OFF SBINDIR=OFF EXAMPLEDIR=OFF)
library(highway
    SOURCES h/highway/highway_1.3.0.orig.tar.gz LICENCE LICENSE
    SHA256 07b3c1ba2c1096878a85a31a5b9b3757427af963b1141ca904db2f9f4afe0bc2
    OPTIONS HWY_ENABLE_CONTRIB=OFF HWY_ENABLE_EXAMPLES=OFF HWY_ENABLE_TESTS=OFF)
# Of Highway's additions, we need only these headers. The rest takes minutes to compile.
foreach(addition algo math)
    ExternalProject_Add_Step(highway ${addition} DEPENDEES install
        COMMAND ${CMAKE_COMMAND} -E copy_directory <SOURCE_DIR>/hwy/contrib/${addition}
            ${installed}/include/hwy/contrib/${addition})
endforeach()
