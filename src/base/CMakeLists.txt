find_package(nlohmann_json REQUIRED)
find_path(UTFCPP_INCLUDE utf8.h REQUIRED)
find_path(PCRE2_INCLUDE pcre2.h REQUIRED)
find_library(PCRE2_STATIC libpcre2-8.a REQUIRED)
find_library(YAML_CPP_STATIC libyaml-cpp.a REQUIRED)

weir_library(PRIVATE nlohmann_json::nlohmann_json ${YAML_CPP_STATIC} ${PCRE2_STATIC})
target_include_directories(weir_base SYSTEM PRIVATE ${UTFCPP_INCLUDE} ${PCRE2_INCLUDE})
