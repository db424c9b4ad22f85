find_package(Catch2 REQUIRED)
include(Catch)

set(WEFT_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "Real traces and platforms, without which some tests skip")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|extension/parts)\\.cpp$")
add_executable(weft-tests ${sources})
target_link_libraries(weft-tests PRIVATE weft_all Catch2::Catch2WithMain PkgConfig::SimGrid nlohmann_json::nlohmann_json)
weft_unity(weft-tests)
target_include_directories(weft-tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(weft-tests PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft>" WEFT_SOURCE="${PROJECT_SOURCE_DIR}"
                           WEFT_DATA="${WEFT_DATA}" WEFT_EXTENDED="$<TARGET_FILE:weft-extended>")
# The tests' own code takes long to optimise and little time to run.
target_compile_options(weft-tests PRIVATE -O0)
target_precompile_headers(weft-tests PRIVATE ${weft_common_headers} support.hpp)
add_dependencies(weft-tests weft weft-extended man)
catch_discover_tests(weft-tests PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)

add_executable(weft-extended extension/parts.cpp)
target_link_libraries(weft-extended PRIVATE weft_main weft_all)

add_test(NAME "the Python package" COMMAND /usr/bin/python3 -B -m unittest discover -s ${PROJECT_SOURCE_DIR}/python/tests)
set_tests_properties("the Python package" PROPERTIES ENVIRONMENT
                     "WEFT=$<TARGET_FILE:weft>;PYTHONPATH=${PROJECT_SOURCE_DIR}/python")

# Only the preset `fuzz` can link this.
add_executable(weft-fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/parsers.cpp)
target_link_libraries(weft-fuzz PRIVATE weft_all -fsanitize=fuzzer)
target_include_directories(weft-fuzz PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(weft-fuzz PRIVATE WEFT_SOURCE="${PROJECT_SOURCE_DIR}")
