# The toolchain for WebAssembly with SIMD. On Debian: clang lld wasi-libc libclang-rt-dev-wasm32.
# With wasi-sdk, set CMAKE_C_COMPILER to its clang.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(KICKDRIFT_WASM ON)

if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER clang)
endif()
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

find_program(CMAKE_C_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_C_COMPILER_LAUNCHER)
  unset(CMAKE_C_COMPILER_LAUNCHER CACHE)
endif()
