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

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(core PUBLIC llvm)
target_precompile_headers(core PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/IR/Instructions.h> <llvm/IR/Module.h> <llvm/Support/JSON.h>
  <coroutine> <deque> <functional> <map> <random> <unordered_map> <unordered_set> <variant>)

include(core/llvm_compat/llvm_private.cmake)

if(EMSCRIPTEN)
  add_executable(phasewalk wasm/bindings.cpp wasm/conversion.cpp)
  # The bindings are hundreds of small functions, and every user downloads them.
  target_compile_options(phasewalk PRIVATE -Oz)
  set_target_properties(phasewalk PROPERTIES SUFFIX .mjs)
  target_compile_definitions(phasewalk PRIVATE EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  target_link_libraries(phasewalk PRIVATE core embind)
  # The engine hands over the compiled module itself, so the glue needs nothing of Node's.
  target_link_options(phasewalk PRIVATE -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sENVIRONMENT=worker
                      -sINCOMING_MODULE_JS_API=instantiateWasm,print,printErr,onAbort -Wl,--compress-relocations
                      "SHELL:--emit-tsd phasewalk.d.ts")
endif()

add_subdirectory(tests EXCLUDE_FROM_ALL)
add_subdirectory(web/training/inst2vec EXCLUDE_FROM_ALL)
