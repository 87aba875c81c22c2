find_package(Protobuf CONFIG REQUIRED)

# Only linked: its compiler flags would not match the precompiled header's.
weir_library(USES formats/common PRIVATE $<LINK_ONLY:protobuf::libprotobuf>)
target_include_directories(weir_formats_protobuf SYSTEM PRIVATE
  $<TARGET_PROPERTY:protobuf::libprotobuf,INTERFACE_INCLUDE_DIRECTORIES>)
