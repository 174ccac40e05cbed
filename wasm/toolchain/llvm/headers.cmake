# The headers that LLVM's own build would generate.

# The packaged LLVM already has every public header, TableGen's output included. Only the
# platform's configuration differs.
file(COPY ${NATIVE_PREFIX}/include/llvm ${NATIVE_PREFIX}/include/llvm-c
     DESTINATION ${CMAKE_BINARY_DIR}/include PATTERN Config EXCLUDE)

execute_process(COMMAND ${NATIVE_PREFIX}/bin/llvm-config --version OUTPUT_VARIABLE PACKAGE_VERSION
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "." ";" version_parts ${PACKAGE_VERSION})
list(POP_FRONT version_parts LLVM_VERSION_MAJOR LLVM_VERSION_MINOR LLVM_VERSION_PATCH)
set(PACKAGE_NAME LLVM)
set(PACKAGE_STRING "LLVM ${PACKAGE_VERSION}")
set(BUG_REPORT_URL https://github.com/llvm/llvm-project/issues/)
set(LLVM_HOST_TRIPLE wasm32-unknown-emscripten)
set(LLVM_DEFAULT_TARGET_TRIPLE wasm32-unknown-wasi)
set(LTDL_SHLIB_EXT .so)
set(LLVM_PLUGIN_EXT .so)

# What Emscripten's libc offers. mallinfo is left out so that any allocator can be linked.
foreach(fact
    LLVM_ON_UNIX LLVM_HAS_ATOMICS LLVM_UNREACHABLE_OPTIMIZE
    LLVM_HAS_X86_TARGET LLVM_HAS_WEBASSEMBLY_TARGET
    HAVE_ERRNO_H HAVE_FCNTL_H HAVE_FENV_H HAVE_SIGNAL_H HAVE_SYSEXITS_H HAVE_UNISTD_H
    HAVE_SYS_MMAN_H HAVE_SYS_PARAM_H HAVE_SYS_RESOURCE_H HAVE_SYS_STAT_H HAVE_SYS_TIME_H
    HAVE_SYS_TYPES_H HAVE_DECL_FE_ALL_EXCEPT HAVE_FUTIMENS HAVE_GETPAGESIZE HAVE_PREAD HAVE_SETENV
    HAVE_DLFCN_H HAVE_DLADDR HAVE_STRERROR_R HAVE_SYSCONF HAVE_STRUCT_STAT_ST_MTIM_TV_NSEC)
  set(${fact} 1)
endforeach()

set(LLVM_ENUM_TARGETS "LLVM_TARGET(X86) LLVM_TARGET(WebAssembly)")
set(LLVM_ENUM_ASM_PRINTERS "LLVM_ASM_PRINTER(X86) LLVM_ASM_PRINTER(WebAssembly)")
set(LLVM_ENUM_ASM_PARSERS "LLVM_ASM_PARSER(X86) LLVM_ASM_PARSER(WebAssembly)")

file(GLOB templates ${LLVM_SOURCE}/include/llvm/Config/*)
foreach(template IN LISTS templates)
  cmake_path(GET template STEM LAST_ONLY header)
  configure_file(${template} include/llvm/Config/${header})
endforeach()

# The back ends' tables are private, so no package has them. Each back end's CMakeLists.txt says
# how they are made, in lines like `tablegen(LLVM X86GenFastISel.inc -gen-fast-isel)`.
foreach(target X86 WebAssembly)
  set(folder ${LLVM_SOURCE}/lib/Target/${target})
  file(READ ${folder}/CMakeLists.txt recipe)
  string(REGEX MATCHALL "tablegen\\(LLVM [^)]+" calls "${recipe}")
  list(FILTER calls EXCLUDE REGEX "Disassembler|Exegesis")
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/${target})
  foreach(call IN LISTS calls)
    separate_arguments(flags UNIX_COMMAND "${call}")
    list(POP_FRONT flags _ table)
    set(table ${CMAKE_BINARY_DIR}/${target}/${table})
    add_custom_command(OUTPUT ${table} VERBATIM
      COMMAND ${NATIVE_PREFIX}/bin/llvm-tblgen ${flags} -omit-comments -I ${folder}
              -I ${LLVM_SOURCE}/include ${folder}/${target}.td -o ${table})
    list(APPEND ${target}_tables ${table})
  endforeach()
endforeach()
