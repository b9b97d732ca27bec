set(board_sources board/dice.cpp board/plays.cpp board/position.cpp)

# The bear-off databases are computed now and compiled in, with the networks and the match equities.
add_executable(nardy_make_bearoff tools/make_bearoff.cpp eval/bearoff_solver.cpp ${board_sources})
target_include_directories(nardy_make_bearoff PRIVATE .)
add_executable(nardy_embed tools/embed.cpp)

function(embed name file)
  add_custom_command(OUTPUT ${name}.cpp COMMAND nardy_embed ${name} ${file} ${name}.cpp DEPENDS nardy_embed ${file})
endfunction()
foreach(table one_sided two_sided)
  add_custom_command(OUTPUT ${table}.bin COMMAND nardy_make_bearoff ${table} ${table}.bin DEPENDS nardy_make_bearoff)
  embed(embedded_${table} ${CMAKE_CURRENT_BINARY_DIR}/${table}.bin)
endforeach()
foreach(network strong fast)
  embed(embedded_${network} ${PROJECT_SOURCE_DIR}/data/${network}.nardy)
endforeach()
embed(embedded_match_equities ${PROJECT_SOURCE_DIR}/data/kazaross-xg2.txt)

# The extension is the longest to compile. Coming first, with no archive of the core to wait for, it starts first.
if(NARDY_PYTHON)
  if(CMAKE_CROSSCOMPILING)
    find_package(Python 3.11 REQUIRED COMPONENTS Development.Module)
  else()
    find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  endif()
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_core NO_EXTRAS
    bindings/answers.cpp bindings/board.cpp bindings/cuda.cpp bindings/diagram.cpp bindings/engine.cpp
    bindings/games.cpp bindings/gil.cpp bindings/many.cpp bindings/module.cpp bindings/rollout.cpp
    bindings/shape.cpp bindings/situation.cpp bindings/stepper.cpp bindings/training.cpp
    cuda/dealer.cpp cuda/host.cpp cuda/reference.cpp)
  set_source_files_properties(cuda/dealer.cpp cuda/host.cpp cuda/reference.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # Most of a binding's time goes on pybind11's headers, so they are compiled once for all, unless a tool such as
  # clang-tidy wants a command for each file.
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  target_link_libraries(_core PRIVATE nardy_core)
  target_compile_definitions(_core PRIVATE NARDY_RELEASE="${PROJECT_VERSION}")
  install(TARGETS _core DESTINATION nardy COMPONENT python)
  if(NARDY_RUNTIME_NOTICES)
    install(FILES ${NARDY_RUNTIME_NOTICES} DESTINATION nardy RENAME RUNTIME-NOTICES.txt COMPONENT python)
  endif()

  # What cuda/program.cu includes: it is compiled where there is a GPU.
  foreach(source
      base/embedded.h base/random.h
      board/dice.h board/generator.h board/hit_and_hide.h board/luck.h board/midplay.h board/plays.h board/position.h board/rules.h
      board/steps.h
      network/blockades.cpp network/blockades.h network/cube_weights.h network/features.h network/inputs.h
      network/shape.h network/shots.h kernels/cube.h kernels/portable.h
      eval/assessment.h eval/bearoff.cpp eval/bearoff.h eval/bearoff_tables.h eval/breadth.h eval/probabilities.h
      eval/output_reader.h eval/saving.h
      cube/action.h cube/exact.h
      cube/appraisal.cpp cube/appraisal.h cube/bounds.h cube/cubeful.h cube/formula.cpp cube/formula.h cube/learnt.cpp
      cube/learnt.h cube/stakes.h
      search/bearoff_play.h search/choice.h rollout/dice_stream.h rollout/turns.h
      training/samples.h training/starts.h
      cuda/choices.h cuda/kernels.h cuda/layers.h cuda/loop.h cuda/nodes.h cuda/program.cu cuda/self_play.h
      cuda/shortlists.h cuda/trials.h)
    cmake_path(GET source PARENT_PATH folder)
    install(FILES ${source} DESTINATION nardy/gpu/source/${folder} COMPONENT python)
  endforeach()
endif()

add_library(nardy_core OBJECT ${board_sources}
  embedded_one_sided.cpp embedded_match_equities.cpp embedded_fast.cpp
  base/workers.cpp board/batch.cpp board/next_steps.cpp board/part_play.cpp board/written.cpp
  diagram/gnu_id.cpp diagram/ids.cpp diagram/notation.cpp diagram/read_play.cpp diagram/xgid.cpp
  network/blockades.cpp network/bounds.cpp network/network.cpp network/reader.cpp network/stacks.cpp
  kernels/avx2.cpp kernels/avx512.cpp kernels/kernels.cpp kernels/neon.cpp kernels/portable.cpp kernels/wasm.cpp
  eval/batch.cpp eval/bearoff.cpp eval/endings.cpp eval/evaluator.cpp
  cube/appraisal.cpp cube/bearoffs.cpp cube/endings.cpp cube/formula.cpp cube/conditions.cpp cube/learnt.cpp
  cube/match_equities.cpp cube/match_values.cpp cube/scoring.cpp cube/stakes.cpp
  search/ranking.cpp search/searcher.cpp
  games/contest.cpp games/duel.cpp games/player.cpp games/records.cpp games/stepper.cpp games/table.cpp
  rollout/branching.cpp rollout/dice_stream.cpp rollout/game_counts.cpp rollout/rollout.cpp rollout/sums.cpp
  rollout/tally.cpp rollout/trial.cpp rollout/trial_set.cpp
  levels/levels.cpp levels/short_trials.cpp
  engine/analyst.cpp engine/engine.cpp engine/many.cpp engine/rollout_job.cpp engine/rollouts.cpp engine/rows.cpp
  engine/situation.cpp engine/valuer.cpp
  training/cube_samples.cpp training/self_play.cpp training/stakes.cpp training/starts.cpp)
target_include_directories(nardy_core PUBLIC .)
set(capi_sources capi/convert.cpp capi/nardy.cpp capi/plays.cpp capi/rollouts.cpp)
if(EMSCRIPTEN)
  include(wasm/wasm.cmake)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(nardy_core PUBLIC Threads::Threads)
  target_sources(nardy_core PRIVATE embedded_two_sided.cpp embedded_strong.cpp)
endif()
if(NARDY_SANITIZE)
  target_compile_options(nardy_core PUBLIC -fsanitize=${NARDY_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -g1)
  target_link_options(nardy_core PUBLIC -fsanitize=${NARDY_SANITIZE})
endif()

if(NARDY_C_LIBRARY)
  include(GNUInstallDirs)
  include(CMakePackageConfigHelpers)
  add_library(nardy SHARED ${capi_sources})
  add_library(nardy::nardy ALIAS nardy)
  target_link_libraries(nardy PRIVATE nardy_core)
  target_compile_definitions(nardy PRIVATE NARDY_RELEASE="${PROJECT_VERSION}")
  target_include_directories(nardy INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/capi>)
  set_target_properties(nardy PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 PUBLIC_HEADER capi/nardy.h)
  if(MINGW)
    # It is nardy.dll, as with MSVC.
    set_target_properties(nardy PROPERTIES PREFIX "")
  endif()

  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nardy)
  write_basic_package_version_file(nardyConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(TARGETS nardy EXPORT nardyConfig COMPONENT dev INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT nardyConfig NAMESPACE nardy:: DESTINATION ${package_folder} COMPONENT dev)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nardyConfigVersion.cmake DESTINATION ${package_folder} COMPONENT dev)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC COMPONENT dev)
  if(NARDY_RUNTIME_NOTICES)
    install(FILES ${NARDY_RUNTIME_NOTICES} TYPE DOC RENAME RUNTIME-NOTICES.txt COMPONENT dev)
  endif()
endif()
