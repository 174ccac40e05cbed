# eviction_hook.cpp builds on the register allocator's private files, which only LLVM's source has.
set(llvm_lib $ENV{PHASEWALK_LLVM_SOURCE}/lib)
set(private_users core/llvm_compat/eviction_hook.cpp)

# The packaged library hides three functions that those files call, so the native build cuts them
# out of the source and compiles them again.
if(NOT EMSCRIPTEN)
  set(hidden "#include <CodeGen/AllocationOrder.h>\n#include <CodeGen/RegAllocGreedy.h>\n")
  string(APPEND hidden "#include <llvm/CodeGen/VirtRegMap.h>\n#include <llvm/Target/TargetMachine.h>\n"
         "using namespace llvm;\nconstexpr bool EnableLocalReassignment = false;\n")
  function(cut_out file opening)
    file(READ ${llvm_lib}/CodeGen/${file} text)
    string(FIND "${text}" "\n${opening}" start)
    string(SUBSTRING "${text}" ${start} -1 text)
    # It ends at the first brace that closes in the margin, or at an empty body.
    string(REGEX REPLACE "(\n}| {})\n.*" "\\1\n" text "${text}")
    set(hidden "${hidden}${text}" PARENT_SCOPE)
  endfunction()
  cut_out(RegAllocEvictionAdvisor.cpp "RegAllocEvictionAdvisor::RegAllocEvictionAdvisor(")
  cut_out(RegAllocEvictionAdvisor.cpp "MCRegister DefaultEvictionAdvisor::tryFindEvictionCandidate(")
  cut_out(RegAllocGreedy.cpp "std::optional<unsigned>\nRegAllocEvictionAdvisor::getOrderLimit(")
  file(CONFIGURE OUTPUT llvm_hidden.cpp CONTENT "${hidden}" @ONLY)
  target_sources(core PRIVATE ${CMAKE_BINARY_DIR}/llvm_hidden.cpp)
  list(APPEND private_users ${CMAKE_BINARY_DIR}/llvm_hidden.cpp)
endif()

set_source_files_properties(${private_users} PROPERTIES COMPILE_OPTIONS -isystem${llvm_lib}
                            SKIP_PRECOMPILE_HEADERS ON)
