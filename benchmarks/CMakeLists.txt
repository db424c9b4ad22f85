file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-benchmark ${sources})
target_link_libraries(weft-benchmark PRIVATE weft_app PkgConfig::SimGrid)
target_include_directories(weft-benchmark PRIVATE ${PROJECT_SOURCE_DIR})
