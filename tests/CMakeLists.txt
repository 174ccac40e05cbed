file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS core/*.cpp)
add_executable(core-tests ${test_sources})
target_compile_definitions(core-tests PRIVATE DOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS
                           DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_NO_MULTITHREADING DOCTEST_CONFIG_NO_POSIX_SIGNALS)
# After the system's folders, since the native environment also has headers that wasm must not see.
target_compile_options(core-tests PRIVATE -O0 -idirafter${native}/include)
target_precompile_headers(core-tests PRIVATE <llvm/IR/Module.h> <llvm/Support/JSON.h> <coroutine> <map> <random>)

if(EMSCRIPTEN)
  link_core(core-tests WebAssembly X86)
  set_target_properties(core-tests PROPERTIES SUFFIX .cjs)
  target_link_options(core-tests PRIVATE --oformat=js -sENVIRONMENT=node -sEXIT_RUNTIME)
else()
  link_core(core-tests ${back_ends})
  file(GLOB native_sources CONFIGURE_DEPENDS native/*.cpp)
  add_executable(phasewalk-native ${native_sources})
  link_core(phasewalk-native ${back_ends})

  # The table that users' passes call is compiled again, under AddressSanitizer.
  file(GLOB table_sources CONFIGURE_DEPENDS ../core/user_passes/*.cpp)
  add_executable(pass-api-calls pass_api/random_calls.cpp ${table_sources})
  set_target_properties(pass-api-calls PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(pass-api-calls PRIVATE -O0 -fsanitize=address)
  target_link_options(pass-api-calls PRIVATE -fsanitize=address)
  target_link_libraries(pass-api-calls PRIVATE core)
endif()
