# verify_arch_and_symbols(<target>... [<options>])
#
# Checks each target's link inputs, and then its output as its loader would. A finding fails the build.
# It may be called from any directory, before or after the target and its dependencies are declared.
# docs/cmake.md lists the options.
function(verify_arch_and_symbols)
  _linkproof_parse_options(verify_arch_and_symbols "" "" "")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "verify_arch_and_symbols: no target was given")
  endif()
  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    _linkproof_real_target("${target}" target)
    get_property(requests GLOBAL PROPERTY _linkproof_requests)
    list(LENGTH requests request)
    set_property(GLOBAL APPEND PROPERTY _linkproof_requests "${target}")
    _linkproof_store_options(request_${request})
    # A post-build step can be added only from the target's own directory. At the end of that
    # directory it also comes after the project's own steps.
    _linkproof_open_directory_of("${target}" directory)
    cmake_language(EVAL CODE
                   "cmake_language(DEFER DIRECTORY [==[${directory}]==] CALL _linkproof_attach_last ${request})")
  endforeach()
  _linkproof_finish_later()
endfunction()
