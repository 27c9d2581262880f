find_package(Threads REQUIRED)

find_library(CRYPTO NAMES libcrypto.a REQUIRED)
find_library(UTF8PROC NAMES utf8proc REQUIRED)
find_library(YAML NAMES yaml REQUIRED)
find_library(PCRE2 NAMES pcre2-8 REQUIRED)
find_library(CCTZ NAMES cctz REQUIRED)

# libpq, libcurl and libarchive are loaded when a command needs them, so only their headers are used.
find_path(LIBPQ_HEADERS libpq-fe.h PATH_SUFFIXES postgresql REQUIRED)
add_library(libpq_headers INTERFACE)
target_include_directories(libpq_headers SYSTEM INTERFACE ${LIBPQ_HEADERS})
