# LLVM's libraries for WebAssembly, in unity batches over precompiled headers.
#
# LLVM's own CMake is not used: it probes the platform for two minutes and compiles file by file
# for an hour. The platform is fixed (headers.cmake), and the files are listed in batches.tsv, a
# row per batch. Files are in different rows where their private names collide.
#
# Inputs: LLVM_SOURCE (the llvm/ folder of the sources) and NATIVE_PREFIX (the packaged LLVM).
cmake_minimum_required(VERSION 3.25)
project(LlvmForWasm C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

include(headers.cmake)

include_directories(${CMAKE_BINARY_DIR}/include)
add_compile_definitions(NDEBUG _GNU_SOURCE _FILE_OFFSET_BITS=64 BLAKE3_USE_NEON=0)
# Without bulk memory a copy calls memcpy, where Emscripten uses memory.copy only from 512 bytes.
add_compile_options(-w -fno-exceptions -fno-rtti -mno-bulk-memory -mno-bulk-memory-opt
                    -ffile-prefix-map=${LLVM_SOURCE}=llvm)

# A group is one archive: its optimisation level, its precompiled header and the folders it takes.
# The first group that matches a folder wins. What a step spends its time in is built for speed.
function(add_group name level header folders)
  add_library(${name} STATIC)
  target_compile_options(${name} PRIVATE ${level})
  target_precompile_headers(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/${header}>")
  set(groups ${groups} ${name} PARENT_SCOPE)
  set(${name}_folders "${folders}" PARENT_SCOPE)
endfunction()
add_group(LLVMSupport -O2 precompiled-support.h "^(Support|Bitstream)")
add_group(LLVMOptimizer -O2 precompiled-ir.h
          "^(IR$|Analysis|Bitcode|Transforms/(Utils|Scalar|InstCombine|AggressiveInstCombine|IPO))")
add_group(LLVMBackEnds -Os precompiled-codegen.h "^(CodeGen($|/)|Target/(X86|WebAssembly)$|Passes)")
add_group(LLVMOtherPasses -Os precompiled-ir.h "^(Transforms|Frontend|Linker|AsmParser|IR)")
add_group(LLVMFormats -Os precompiled-support.h ".")

file(STRINGS batches.tsv rows)
list(POP_FRONT rows)
foreach(row IN LISTS rows)
  string(REGEX REPLACE "[\t ]" ";" files "${row}")
  list(POP_FRONT files folder)
  list(GET files 0 first)
  string(REPLACE "/" "-" batch "${folder}/${first}")
  set(batch ${CMAKE_BINARY_DIR}/batches/${batch})

  list(TRANSFORM files REPLACE ".+" "#include \"${LLVM_SOURCE}/lib/${folder}/\\0\"\n#undef DEBUG_TYPE\n")
  list(JOIN files "" text)
  file(CONFIGURE OUTPUT ${batch} CONTENT "${text}" @ONLY)

  set(includes ${LLVM_SOURCE}/lib/${folder})
  if(folder MATCHES "^Target/(X86|WebAssembly)")
    list(APPEND includes ${LLVM_SOURCE}/lib/${CMAKE_MATCH_0} ${CMAKE_BINARY_DIR}/${CMAKE_MATCH_1})
    set_source_files_properties(${batch} PROPERTIES OBJECT_DEPENDS "${${CMAKE_MATCH_1}_tables}")
  endif()
  set_source_files_properties(${batch} PROPERTIES INCLUDE_DIRECTORIES "${includes}")
  if(folder STREQUAL "Demangle")
    # It stands alone, and has its own isDigit and the like.
    set_source_files_properties(${batch} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endif()

  foreach(group IN LISTS groups)
    if(folder MATCHES "${${group}_folders}")
      target_sources(${group} PRIVATE ${batch})
      break()
    endif()
  endforeach()
endforeach()
