find_package(Threads REQUIRED)

# Archives where Debian has them: a wheel then needs fewer packages, and starts sooner.
find_library(CRYPTO NAMES libcrypto.a REQUIRED)
find_library(UTF8PROC NAMES libutf8proc.a utf8proc REQUIRED)
find_library(YAML NAMES libyaml.a yaml REQUIRED)
find_library(PCRE2 NAMES libpcre2-8.a pcre2-8 REQUIRED)
find_library(CCTZ NAMES cctz REQUIRED)

# libpq, libcurl and libarchive are loaded when a command needs them, so only their headers are used.
find_path(LIBPQ_HEADERS libpq-fe.h PATH_SUFFIXES postgresql REQUIRED)
add_library(libpq_headers INTERFACE)
target_include_directories(libpq_headers SYSTEM INTERFACE ${LIBPQ_HEADERS})
