# Builds, with MinGW, the libraries that have a C++ interface or that conda-forge lacks for Windows.

cmake_minimum_required(VERSION 3.25)
project(TerracastWindowsLibraries LANGUAGES NONE)
set(toolchain ${CMAKE_CURRENT_LIST_DIR}/mingw.cmake)
set(optimisation -O2)
include(../libraries.cmake)

# GEOS is under the LGPL, so users must be able to replace it: it stays a DLL.
library(geos
    SOURCES g/geos/geos_3.13.1.orig.tar.bz2 LICENCE COPYING
    SHA256 df2c50503295f325e7c8d7b783aca8ba4773919cde984193850cf9e361dfd28c
    OPTIONS BUILD_SHARED_LIBS=ON BUILD_GEOSOP=OFF)
library(proj
    SOURCES p/proj/proj_9.6.0.orig.tar.gz LICENCE COPYING
    SHA256 d8cae521c311c39513193657e75767f7cfbf2f91bd202fcd4a200028d3b57e14
    OPTIONS BUILD_SHARED_LIBS=ON BUILD_APPS=OFF BUILD_EXAMPLES=OFF CMAKE_UNITY_BUILD=ON
        EMBED_PROJ_DATA_PATH=OFF NLOHMANN_JSON_ORIGIN=internal)
library(hdf5
    SOURCES h/hdf5/hdf5_1.14.6+repack.orig.tar.gz LICENCE COPYING
    SHA256 c18bc47d07f76a5c2cfb70773bfe4152857e48ca4c96e7aef2684c96fa0e6a7c
    OPTIONS BUILD_SHARED_LIBS=ON BUILD_STATIC_LIBS=OFF HDF5_BUILD_EXAMPLES=OFF HDF5_BUILD_TOOLS=OFF
        HDF5_BUILD_UTILS=OFF HDF5_ENABLE_SZIP_SUPPORT=OFF HDF5_ENABLE_NONSTANDARD_FEATURE_FLOAT16=OFF)
library(netcdf
    SOURCES n/netcdf/netcdf_4.9.3.orig.tar.gz LICENCE COPYRIGHT
    SHA256 990f46d49525d6ab5dc4249f8684c6deeaf54de6fec63a187e9fb382cc0ffdff
    NEEDS hdf5
    OPTIONS BUILD_SHARED_LIBS=ON NETCDF_BUILD_UTILITIES=OFF NETCDF_ENABLE_EXAMPLES=OFF
        NETCDF_ENABLE_TESTS=OFF NETCDF_ENABLE_REMOTE_FUNCTIONALITY=OFF NETCDF_ENABLE_DAP=OFF
        NETCDF_ENABLE_BYTERANGE=OFF NETCDF_ENABLE_NCZARR=OFF NETCDF_ENABLE_PLUGINS=OFF
        NETCDF_ENABLE_LIBXML2=OFF)

# QGIS copies a layer in any other format before the engine reads it.
gdal(NEEDS geos netcdf proj
    RASTER AAIGRID DTED GSG HDF5 HFA IDRISI JPEG NETCDF PCRASTER PNG RAW SAGA SRTMHGT USGSDEM
        XYZ ZARR
    VECTOR CSV DXF FLATGEOBUF GML GPKG GPX KML ODS OPENFILEGDB SHAPE SQLITE TAB VRT XLSX)

library(fmt
    SOURCES f/fmtlib/fmtlib_11.1.1+ds1.orig.tar.xz LICENCE LICENSE
    SHA256 7d8550c9c5fdc4d03d50b55e0697176a19d3f34a3070580fb54e282da1aca555
    OPTIONS FMT_DOC=OFF FMT_TEST=OFF)
library(googletest
    SOURCES g/googletest/googletest_1.16.0.orig.tar.gz LICENCE LICENSE
    SHA256 2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01)
library(highway
    SOURCES h/highway/highway_1.3.0.orig.tar.gz LICENCE LICENSE
    SHA256 07b3c1ba2c1096878a85a31a5b9b3757427af963b1141ca904db2f9f4afe0bc2
    OPTIONS HWY_ENABLE_CONTRIB=OFF HWY_ENABLE_EXAMPLES=OFF HWY_ENABLE_TESTS=OFF)
# Of Highway's additions, we need only these headers. The rest takes minutes to compile.
ExternalProject_Add_Step(highway math DEPENDEES install
    COMMAND ${CMAKE_COMMAND} -E copy_directory <SOURCE_DIR>/hwy/contrib/math
        ${installed}/include/hwy/contrib/math)
library(nlohmann_json
    SOURCES n/nlohmann-json3/nlohmann-json3_3.11.3.orig.tar.gz LICENCE LICENSE.MIT
    SHA256 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406
    OPTIONS JSON_BuildTests=OFF)
# Some of NLopt's algorithms are under the LGPL.
library(nlopt
    SOURCES n/nlopt/nlopt_2.7.1.orig.tar.gz LICENCE COPYING
    SHA256 db88232fa5cef0ff6e39943fc63ab6074208831dc0031cf1545f6ecd31ae2a1a
    OPTIONS BUILD_SHARED_LIBS=ON NLOPT_GUILE=OFF NLOPT_MATLAB=OFF NLOPT_OCTAVE=OFF NLOPT_PYTHON=OFF
        NLOPT_SWIG=OFF)
library(onetbb
    SOURCES o/onetbb/onetbb_2022.1.0.orig.tar.xz LICENCE LICENSE.txt
    SHA256 c220a5e4fe452f3a24f562212377dc796d90e8d4e9bfb3392524f18c8f48cd7f
    OPTIONS TBB_TEST=OFF TBB_STRICT=OFF TBBMALLOC_BUILD=OFF TBB_ENABLE_IPO=OFF)
library(tomlplusplus
    SOURCES t/tomlplusplus/tomlplusplus_3.4.0+ds.orig.tar.xz LICENCE LICENSE
    SHA256 0ae736e13a49cc8a0aa7799705cf18bd93f5f56624613e6aa554b65fe2d72768)
