find_package(SQLite3 REQUIRED)

weir_library(USES base PRIVATE ${SQLite3_LIBRARIES})
target_include_directories(weir_state SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
