# One of LLVM's back ends, for WebAssembly, as the archive libBackEnd.a.
#
# Its tables and sources are read from its own CMakeLists.txt files, so any back end can be named.
#
# Inputs: BACK_END (a folder of lib/Target, such as RISCV), LLVM_SOURCE, NATIVE_PREFIX, and LLVM_WASM
# (the build of ../llvm).
cmake_minimum_required(VERSION 3.25)
project(BackEndForWasm CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(folder ${LLVM_SOURCE}/lib/Target/${BACK_END})

include_directories(${LLVM_WASM}/include ${folder} ${CMAKE_BINARY_DIR})
add_compile_definitions(NDEBUG _GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Os -w -fno-exceptions -fno-rtti -mno-bulk-memory -mno-bulk-memory-opt
                    -ffile-prefix-map=${LLVM_SOURCE}=llvm)

# Lines like `tablegen(LLVM ARMGenFastISel.inc -gen-fast-isel)` say how each table is made, from the
# file that LLVM_TARGET_DEFINITIONS was last set to.
file(READ ${folder}/CMakeLists.txt recipe)
string(REGEX MATCHALL "(set\\(LLVM_TARGET_DEFINITIONS|tablegen\\(LLVM) [^)]+" calls "${recipe}")
list(FILTER calls EXCLUDE REGEX "Disassembler|Exegesis")
foreach(call IN LISTS calls)
  separate_arguments(flags UNIX_COMMAND "${call}")
  list(POP_FRONT flags command file)
  if(command MATCHES "^set")
    set(definitions ${file})
    continue()
  endif()
  add_custom_command(OUTPUT ${file} VERBATIM
    COMMAND ${NATIVE_PREFIX}/bin/llvm-tblgen ${flags} -omit-comments -I ${folder} -I ${folder}/..
            -I ${LLVM_SOURCE}/include ${folder}/${definitions} -o ${file})
  list(APPEND tables ${file})
endforeach()
add_custom_target(tables DEPENDS ${tables})

function(read_sources part result)
  set(files "")
  if(EXISTS ${folder}/${part}/CMakeLists.txt)
    file(READ ${folder}/${part}/CMakeLists.txt recipe)
    string(REGEX MATCHALL "[A-Za-z0-9/]+\\.cpp" files "${recipe}")
    list(TRANSFORM files PREPEND ${folder}/${part}/)
  endif()
  set(${result} ${${result}} ${files} PARENT_SCOPE)
endfunction()

read_sources(. passes)
foreach(part AsmParser MCTargetDesc TargetInfo Utils)
  read_sources(${part} machine_code)
endforeach()

add_library(MachineCode OBJECT ${machine_code})
add_dependencies(MachineCode tables)
target_precompile_headers(MachineCode PRIVATE ${LLVM_WASM}/recipe/precompiled-support.h)

# Most of a pass's time would go to reading these headers again.
add_library(BackEnd STATIC ${passes} $<TARGET_OBJECTS:MachineCode>)
add_dependencies(BackEnd tables)
target_precompile_headers(BackEnd PRIVATE ${LLVM_WASM}/recipe/precompiled-codegen.h ${folder}/${BACK_END}TargetMachine.h)
