# The C library as an ES module, in the folder `nardy` of the build. `make wasm` configures this.
foreach(tool nardy_make_bearoff nardy_embed)
  target_link_options(${tool} PRIVATE -sNODERAWFS)
endforeach()
target_sources(nardy_core PRIVATE eval/bearoff_solver.cpp wasm/two_sided.cpp)

# Only the signature has the strong network, as it would make the download several times as large.
add_library(nardy_strong_network STATIC EXCLUDE_FROM_ALL embedded_strong.cpp)
target_include_directories(nardy_strong_network PRIVATE .)

add_executable(nardy_wasm ${capi_sources} wasm/other_networks.cpp)
target_link_libraries(nardy_wasm PRIVATE nardy_core)
target_compile_definitions(nardy_wasm PRIVATE NARDY_RELEASE="${PROJECT_VERSION}" NARDY_WASM_EXPORTS)
target_link_options(nardy_wasm PRIVATE --no-entry -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0
  -sALLOW_TABLE_GROWTH -sEXPORTED_FUNCTIONS=_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString,addFunction,removeFunction)
set(package ${PROJECT_BINARY_DIR}/nardy)
set_target_properties(nardy_wasm PROPERTIES OUTPUT_NAME core RUNTIME_OUTPUT_DIRECTORY ${package})
foreach(file nardy.js nardy.d.ts structs.js)
  configure_file(wasm/${file} ${package}/${file} COPYONLY)
endforeach()
configure_file(wasm/package.json ${package}/package.json @ONLY)
