# The headers that nearly every unit includes. They are compiled once.
set(weft_common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <map> <memory> <numeric>
    <optional> <random> <ranges> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
file(CONFIGURE OUTPUT generated/common.cpp CONTENT "")
add_library(weft_common OBJECT ${PROJECT_BINARY_DIR}/generated/common.cpp)
target_link_libraries(weft_common PRIVATE fmt::fmt)
target_precompile_headers(weft_common PRIVATE ${weft_common_headers})

# Compiles the sources of each subfolder as one unit, which parses their headers and instantiates their templates once.
# So names in anonymous namespaces must differ within a subfolder.
function(weft_unity target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(NOT folder IN_LIST WEFT_KERNELS)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WEFT_UNITY} UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# Makes the library weft_<folder> from the folder's sources. The other arguments are what it links.
# Its headers are reachable only through a link of their own, so including a folder that is not linked fails to compile.
function(weft_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(weft_${folder} OBJECT ${sources})
  weft_unity(weft_${folder})
  target_precompile_headers(weft_${folder} REUSE_FROM weft_common)
  set(headers ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${headers}/${folder} SYMBOLIC)
  target_include_directories(weft_${folder} PUBLIC ${headers})
  target_link_libraries(weft_${folder} ${ARGN})
endfunction()

# Writes NAME.hpp, in which the constant NAME is the text of a file.
function(weft_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT generated/${name}.hpp @ONLY CONTENT [[
inline constexpr const char* @name@ = R"weft(@text@)weft";
]])
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# Writes shipped_files.hpp with the text of the scenarios, so that `weft reproduce` needs no file beside the program.
function(weft_embed_scenarios target)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/scenarios scenarios/*/*.yaml scenarios/*/*.claims
       scenarios/*/*.xml)
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scenarios/${name})
    file(READ scenarios/${name} text)
    string(APPEND entries "{\"${name}\", R\"weft(${text})weft\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT generated/shipped_files.hpp @ONLY CONTENT [[
#include <array>
#include <string_view>
inline constexpr auto shipped_files = std::to_array<std::pair<std::string_view, std::string_view>>({
@entries@});
]])
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
