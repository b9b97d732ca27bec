add_executable(nardy_signature signature.cpp)
target_link_libraries(nardy_signature PRIVATE nardy_core)
add_test(NAME signature COMMAND nardy_signature)

if(NARDY_C_LIBRARY)
  add_executable(nardy_fuzz fuzz.cpp)
  target_link_libraries(nardy_fuzz PRIVATE nardy nardy_core)
  add_test(NAME fuzz COMMAND nardy_fuzz 3000)
endif()
