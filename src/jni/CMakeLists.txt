add_subdirectory(kernel)

find_path(JNI_INCLUDE jni.h PATH_SUFFIXES lib/jvm/include REQUIRED)

# It must load into any JVM on any cluster, so it needs only glibc and shows only its entry points.
add_library(weir_jni SHARED native.cc)
target_include_directories(weir_jni SYSTEM PRIVATE ${JNI_INCLUDE} ${JNI_INCLUDE}/linux)
target_link_libraries(weir_jni PRIVATE weir_jni_kernel)
target_link_options(weir_jni PRIVATE -static-libstdc++ -static-libgcc -s
  LINKER:--exclude-libs,ALL,--gc-sections,--as-needed,-z,defs,-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# libstdc++ calls dladdr, but comes after libdl, which --as-needed may have dropped by then.
target_link_options(weir_jni PRIVATE LINKER:--push-state,--no-as-needed,-ldl,--pop-state)
set_target_properties(weir_jni PROPERTIES
  WEIR_SELF_CONTAINED ON
  SKIP_BUILD_RPATH ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# conda's compiler adds its own folder as an RPATH, whatever CMake is told.
add_custom_command(TARGET weir_jni POST_BUILD COMMAND ${CMAKE_COMMAND}
  -DLIBRARY=$<TARGET_FILE:weir_jni> -P ${CMAKE_CURRENT_SOURCE_DIR}/remove_rpath.cmake)
