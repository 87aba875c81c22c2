# libcurl is loaded at its first use, not linked: see libcurl.h.
find_path(CURL_INCLUDE curl/curl.h REQUIRED)

weir_library(USES base io PRIVATE pthread)
target_include_directories(weir_net SYSTEM PRIVATE ${CURL_INCLUDE})
