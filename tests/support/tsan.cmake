# dragnet_show_locks_to_tsan(TARGET): see tsan_mutex.cc.
function(dragnet_show_locks_to_tsan target)
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    return()
  endif()
  get_target_property(library absl::synchronization LOCATION)
  execute_process(COMMAND ${CMAKE_NM} -D --defined-only ${library} OUTPUT_VARIABLE symbols)
  set(wraps "")
  # Method, and whether it releases before and acquires after.
  foreach(rule "5Mutex(4Lock|10ReaderLock|8LockWhen)E;false;true"
               "5Mutex(6Unlock|12ReaderUnlock)E;true;false"
               "5Mutex(5Await|16AwaitWithTimeout)E;true;true"
               "12Notification6NotifyE;true;false"
               "12Notification[0-9]+WaitForNotification;false;true")
    list(POP_FRONT rule method releases acquires)
    string(REGEX MATCHALL "_ZNK?4absl[0-9a-z_]*${method}[0-9A-Za-z_]*" names "${symbols}")
    foreach(name IN LISTS names)
      string(APPEND wraps "DRAGNET_WRAP(${name}, ${releases}, ${acquires})\n")
      target_link_options(${target} PRIVATE "LINKER:--wrap=${name}")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/tsan_wraps.inc CONTENT "${wraps}")
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/tsan_mutex.cc)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
