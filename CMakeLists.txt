# One build with two presets: `native` against the packaged LLVM, and `wasm` against the LLVM that
# wasm/toolchain builds. `npm run build` supplies both.
cmake_minimum_required(VERSION 3.25)
project(Phasewalk CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
set(native $ENV{PHASEWALK_NATIVE})

# LLVM's headers must be compiled as its libraries were.
add_compile_options(-fno-rtti -fno-exceptions)
add_compile_definitions(NDEBUG)
# -Wno-cpp: they include <ciso646>, which newer standard libraries warn of.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-designated-field-initializers -Wno-cpp)

add_library(llvm INTERFACE)
if(EMSCRIPTEN)
  set(llvm $ENV{PHASEWALK_LLVM_WASM})
  target_include_directories(llvm SYSTEM INTERFACE ${llvm}/include)
  target_compile_options(llvm INTERFACE -mno-bulk-memory -mno-bulk-memory-opt)
  foreach(group Optimizer Support BackEnds OtherPasses Formats)
    target_link_libraries(llvm INTERFACE ${llvm}/lib/libLLVM${group}.a)
  endforeach()
  # -O1 links in seconds. -O2 would also run wasm-opt over all of LLVM.
  # With the stack first, running out of it traps. Emscripten would let it grow over LLVM's data.
  target_link_options(llvm INTERFACE -O1 -fno-rtti -Wno-version-check -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
                      -sSTACK_SIZE=8MB -Wl,--stack-first -sINITIAL_MEMORY=32MB)
else()
  target_include_directories(llvm SYSTEM INTERFACE ${native}/include)
  find_library(LLVM_LIBRARY LLVM-19 PATHS ${native}/lib NO_DEFAULT_PATH REQUIRED)
  target_link_libraries(llvm INTERFACE ${LLVM_LIBRARY})
  add_compile_definitions(PHASEWALK_ASSERTIONS)
endif()

file(STRINGS core/codegen/targets.def back_ends REGEX "^TARGET")
list(TRANSFORM back_ends REPLACE "^[^,]*, ([A-Za-z0-9]+),.*" "\\1")
list(REMOVE_DUPLICATES back_ends)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS core/codegen/targets.def)

# Links an executable with the core, and with the back ends that are named after it.
function(link_core executable)
  list(TRANSFORM ARGN REPLACE ".+" "BACK_END(\\0)" OUTPUT_VARIABLE registered)
  list(JOIN registered " " registered)
  add_library(${executable}-back-ends OBJECT ${PROJECT_SOURCE_DIR}/core/codegen/back_ends.cpp)
  target_compile_definitions(${executable}-back-ends PRIVATE "PHASEWALK_BACK_ENDS=${registered}")
  target_include_directories(${executable}-back-ends PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${executable}-back-ends PRIVATE llvm)
  target_link_libraries(${executable} PRIVATE ${executable}-back-ends core)
  if(EMSCRIPTEN)
    # wasm/toolchain/core-build.ts puts the archives there.
    list(TRANSFORM ARGN REPLACE ".+" "${CMAKE_BINARY_DIR}/back-ends/\\0.a")
    target_link_libraries(${executable} PRIVATE ${ARGN})
  endif()
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/back_ends\\.cpp$")
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(core PUBLIC llvm)
target_precompile_headers(core PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/IR/Instructions.h> <llvm/IR/Module.h> <llvm/Support/JSON.h>
  <coroutine> <deque> <functional> <map> <random> <unordered_map> <unordered_set> <variant>)

include(core/llvm_compat/llvm_private.cmake)

if(EMSCRIPTEN)
  add_library(bindings OBJECT wasm/bindings.cpp wasm/conversion.cpp)
  # The bindings are hundreds of small functions, and every user downloads them.
  target_compile_options(bindings PRIVATE -Oz)
  target_compile_definitions(bindings PRIVATE EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  target_link_libraries(bindings PRIVATE core)

  # One module for each back end, so that nobody downloads a back end that they do not use.
  foreach(back_end IN LISTS back_ends)
    add_executable(core-${back_end})
    set_target_properties(core-${back_end} PROPERTIES SUFFIX .mjs)
    target_link_libraries(core-${back_end} PRIVATE bindings embind)
    link_core(core-${back_end} ${back_end})
    # The engine hands over the compiled module itself, so the glue needs nothing of Node's.
    target_link_options(core-${back_end} PRIVATE -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sENVIRONMENT=worker
                        -sINCOMING_MODULE_JS_API=instantiateWasm,print,printErr,onAbort -Wl,--compress-relocations)
  endforeach()
  list(GET back_ends 0 first)
  target_link_options(core-${first} PRIVATE "SHELL:--emit-tsd core.d.ts")
endif()

add_subdirectory(tests EXCLUDE_FROM_ALL)
add_subdirectory(web/training/inst2vec EXCLUDE_FROM_ALL)
