# For find_package(hindbrain CONFIG PATHS <this folder>). Defines hindbrain::shared and
# hindbrain::static. Set HINDBRAIN_LIBRARY_DIR if the libraries are neither in lib/ here, as in a
# release, nor in the checkout's target/release.
if(TARGET hindbrain::static)
  return()
endif()

if(WIN32)
  set(_hindbrain_shared hindbrain_c.dll)
  set(_hindbrain_static hindbrain_c.lib)
  set(_hindbrain_system advapi32 bcrypt crypt32 dbghelp ntdll userenv ws2_32)
elseif(APPLE)
  set(_hindbrain_shared libhindbrain_c.dylib)
  set(_hindbrain_static libhindbrain_c.a)
  set(_hindbrain_system "-framework CoreFoundation" "-framework Security" iconv)
else()
  set(_hindbrain_shared libhindbrain_c.so)
  set(_hindbrain_static libhindbrain_c.a)
  set(_hindbrain_system pthread dl m rt util)
endif()

find_path(HINDBRAIN_LIBRARY_DIR NAMES ${_hindbrain_shared} ${_hindbrain_static}
  PATHS "${CMAKE_CURRENT_LIST_DIR}/lib" "${CMAKE_CURRENT_LIST_DIR}/../../target/release"
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT HINDBRAIN_LIBRARY_DIR)
  set(hindbrain_FOUND FALSE)
  set(hindbrain_NOT_FOUND_MESSAGE
    "Run `cargo build --release -p hindbrain-c`, or set HINDBRAIN_LIBRARY_DIR.")
  return()
endif()

add_library(hindbrain::shared SHARED IMPORTED)
set_target_properties(hindbrain::shared PROPERTIES
  IMPORTED_LOCATION "${HINDBRAIN_LIBRARY_DIR}/${_hindbrain_shared}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/include")
if(WIN32)
  set_target_properties(hindbrain::shared PROPERTIES
    IMPORTED_IMPLIB "${HINDBRAIN_LIBRARY_DIR}/hindbrain_c.dll.lib")
endif()

add_library(hindbrain::static STATIC IMPORTED)
set_target_properties(hindbrain::static PROPERTIES
  IMPORTED_LOCATION "${HINDBRAIN_LIBRARY_DIR}/${_hindbrain_static}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/include"
  INTERFACE_LINK_LIBRARIES "${_hindbrain_system}")
