find_package(Threads REQUIRED)

# Under pip, this message is all the help that a user gets.
set(missing_packages "")
foreach(need archive.h:libarchive-dev boost/version.hpp:libboost-dev cctz/time_zone.h:libcctz-dev
             curl/curl.h:libcurl4-openssl-dev libpq-fe.h:libpq-dev openssl/sha.h:libssl-dev
             pcre2.h:libpcre2-dev rapidjson/reader.h:rapidjson-dev utf8proc.h:libutf8proc-dev
             xxhash.h:libxxhash-dev yaml.h:libyaml-dev)
  string(REPLACE ":" ";" need ${need})
  list(GET need 0 header)
  list(GET need 1 package)
  find_path(HEADERS_OF_${package} ${header} PATH_SUFFIXES postgresql)
  if(NOT HEADERS_OF_${package})
    string(APPEND missing_packages " ${package}")
  endif()
endforeach()
if(missing_packages)
  message(FATAL_ERROR "Libraries are missing. On Debian or Ubuntu: sudo apt-get install${missing_packages}")
endif()

# Archives where Debian has them: a wheel then needs fewer packages, and starts sooner.
find_library(CRYPTO NAMES libcrypto.a REQUIRED)
find_library(UTF8PROC NAMES libutf8proc.a utf8proc REQUIRED)
find_library(YAML NAMES libyaml.a yaml REQUIRED)
find_library(PCRE2 NAMES libpcre2-8.a pcre2-8 REQUIRED)
find_library(CCTZ NAMES cctz REQUIRED)

# libpq, libcurl and libarchive are loaded when a command needs them, so only their headers are used.
add_library(libpq_headers INTERFACE)
target_include_directories(libpq_headers SYSTEM INTERFACE ${HEADERS_OF_libpq-dev})
